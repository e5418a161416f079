name: turnpike

services:
  server:
    build: .
    environment:
      DATABASE_URL: postgres://turnpike@postgres/turnpike
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:-turnpike}
      TURNPIKE_PUBLIC_URL:
      TURNPIKE_TRUSTED_PROXIES:
      TURNPIKE_KEEP_REPLAYS:
      TURNPIKE_LOG_FORMAT:
    ports:
      - ${TURNPIKE_PUBLISH:-127.0.0.1:7420}:7420
    volumes:
      - home:/home/turnpike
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

  # Two ways to an https address. docs/hosting.md tells which to choose.
  https:
    profiles: [https]
    image: caddy:2
    command: [caddy, reverse-proxy, --from, "${TURNPIKE_PUBLIC_URL:-localhost}", --to, "server:7420"]
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
    depends_on: [server]
    restart: unless-stopped

  tunnel:
    profiles: [tunnel]
    image: cloudflare/cloudflared
    command: [tunnel, --url, "http://server:7420"]
    depends_on: [server]
    restart: unless-stopped

volumes:
  certificates:
  database:
  home:
