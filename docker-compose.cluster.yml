# Three servers behind one address. docs/hosts/cluster.md tells how to run it.
name: turnpike-cluster

x-server: &server
  image: turnpike-cluster-server
  pull_policy: never
  environment:
    DATABASE_URL: postgres://turnpike@postgres/turnpike
    PGPASSWORD: ${POSTGRES_PASSWORD:-turnpike}
    TURNPIKE_NATS_URL: nats://nats:4222
    # Only the balancer can reach them.
    TURNPIKE_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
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
    TURNPIKE_KEEP_REPLAYS:
    TURNPIKE_LOG_FORMAT:
  volumes:
    - ${TURNPIKE_GAMES_FOLDER:-./my-games}:/games:ro
    - ${TURNPIKE_CONFIG_FOLDER:-./my-config}:/config:ro
  depends_on:
    postgres:
      condition: service_healthy
    nats:
      condition: service_healthy
  restart: unless-stopped

services:
  server1:
    <<: *server
    build: .
    command: [turnpike-server, --name, server1]
  server2:
    <<: *server
    command: [turnpike-server, --name, server2]
  server3:
    <<: *server
    command: [turnpike-server, --name, server3]

  balancer:
    image: haproxy:3.2-alpine
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      - ${TURNPIKE_PUBLISH:-127.0.0.1:7420}:7420
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7420/readyz"]
      interval: 2s
      timeout: 5s
      retries: 30
    depends_on: [server1, server2, server3]
    restart: unless-stopped

  nats:
    image: nats:2-alpine
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      timeout: 5s
      retries: 30
    restart: unless-stopped

  postgres:
    extends:
      file: docker-compose.yml
      service: postgres

volumes:
  database:
