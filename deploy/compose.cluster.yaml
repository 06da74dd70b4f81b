# A proxy, two gateways, workers, Redis and Postgres: see docs/reference/deployment.md.
# Put a provider's key and the five secrets named below in .env beside this file, then:
#   docker compose -f compose.cluster.yaml up -d --build
# The two database passwords go into URLs, so make them with `openssl rand -hex 24`.
name: mcbe-agent-cluster

x-agent: &agent
  build: { context: .., dockerfile: deploy/Dockerfile, target: server }
  env_file: .env
  environment:
    # Left unset, each process would make up secrets of its own.
    WEBSOCKET_PASSWORD: ${WEBSOCKET_PASSWORD:?set it in .env}
    SECRET_KEY: ${SECRET_KEY:?set it in .env}
    API_TOKEN: ${API_TOKEN:?set it in .env}
    DATABASE_URL: postgres://agent:${POSTGRES_PASSWORD:?set it in .env}@postgres/agent
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
  volumes: ["./cluster/config.json:/data/config.json:ro"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  restart: unless-stopped
  # A drain takes up to 25 s.
  stop_grace_period: 40s
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  proxy:
    image: nginxinc/nginx-unprivileged:stable-alpine
    ports: ["8080:8080"]
    volumes: ["./cluster/nginx.conf:/etc/nginx/nginx.conf:ro"]
    # nginx looks the gateways up once, so it restarts when they are replaced.
    depends_on:
      gateway1: { condition: service_healthy, restart: true }
      gateway2: { condition: service_healthy, restart: true }
    restart: unless-stopped

  # A dashboard shows only its own gateway's worlds, so each has a port on this machine.
  gateway1:
    <<: *agent
    command: [serve, --role=gateway]
    ports: ["127.0.0.1:8081:8080"]

  gateway2:
    <<: *agent
    command: [serve, --role=gateway]
    ports: ["127.0.0.1:8082:8080"]

  worker:
    <<: *agent
    # The port serves only the health check.
    command: [serve, --role=worker, --port=8080]
    deploy:
      replicas: ${WORKERS:-2}

  redis:
    image: redis:7-alpine
    command: [redis-server, --requirepass, "${REDIS_PASSWORD}", --appendonly, "yes"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: agent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the first start runs a temporary server on the Unix socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=agent]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

volumes:
  redis:
  postgres:
