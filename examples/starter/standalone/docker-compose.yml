name: starter

services:
  server:
    build: .
    environment:
      DATABASE_URL: postgres://turnpike@postgres/turnpike
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:-turnpike}
      TURNPIKE_PUBLIC_URL:
      TURNPIKE_TRUSTED_PROXIES:
    ports:
      # Set TURNPIKE_PUBLISH=0.0.0.0:7420 to let other machines in.
      - ${TURNPIKE_PUBLISH:-127.0.0.1:7420}:7420
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: turnpike
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-turnpike}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets a new database up listens on a Unix socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=turnpike]
      interval: 2s
      timeout: 5s
      retries: 30
    restart: unless-stopped

volumes:
  database:
