name: turnpike

services:
  server:
    build: .
    environment:
      DATABASE_URL: postgres://turnpike@postgres/turnpike
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:-turnpike}
      # It is not published, so only the two proxies below can reach it.
      TURNPIKE_PROXY_LISTEN: 0.0.0.0:7421
      TURNPIKE_GAMES: /games
      TURNPIKE_CONTENT: /config
      TURNPIKE_CONFIG:
      TURNPIKE_SIGNUPS:
      TURNPIKE_HOST_KEY:
      TURNPIKE_PUBLIC_URL:
      TURNPIKE_ALLOW_ORIGIN:
      TURNPIKE_RATE_LIMITS:
      TURNPIKE_STORAGE_PER_ADDRESS:
      TURNPIKE_WAIT_MAX:
      TURNPIKE_IO_THREADS:
      RUST_LOG:
      TURNPIKE_TRUSTED_PROXIES:
      TURNPIKE_KEEP_REPLAYS:
      TURNPIKE_LOG_FORMAT:
    ports:
      - ${TURNPIKE_PUBLISH:-127.0.0.1:7420}:7420
    volumes:
      - home:/home/turnpike
      - ${TURNPIKE_GAMES_FOLDER:-./my-games}:/games:ro
      - ${TURNPIKE_CONFIG_FOLDER:-./my-config}:/config:ro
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

  # Two ways to an https address. docs/hosts/hosting.md tells which to choose.
  https:
    profiles: [https]
    image: caddy:2
    environment:
      SITE: ${TURNPIKE_PUBLIC_URL:-localhost}
    # Caddy refuses an address that ends in a slash.
    command: [sh, -c, 'exec caddy reverse-proxy --from "$${SITE%/}" --to server:7421']
    ports: ["80:80", "443:443"]
    volumes:
      - certificates:/data
    depends_on: [server]
    restart: unless-stopped

  tunnel:
    profiles: [tunnel]
    image: cloudflare/cloudflared
    command: [tunnel, --url, "http://server:7421"]
    depends_on: [server]
    # It is for one evening, so a reboot must not open the server to the world again.
    restart: "no"

volumes:
  certificates:
  database:
  home:
