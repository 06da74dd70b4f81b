# Companions on a Java Edition server in offline mode. Put a provider's key and
# BOTS_ADMIN=<your player name> in .env beside this file, then:
#   docker compose -f compose.bots.yaml up -d --build
name: mcbe-agent-bots

services:
  bots:
    build: { context: .., dockerfile: deploy/Dockerfile, target: bots }
    command:
      - bots
      - ${BOTS_COUNT:-1}
      - --host=${BOTS_HOST:-host.docker.internal}
      - --port=${BOTS_PORT:-25565}
      - --admin=${BOTS_ADMIN:?set it to your player name in .env}
    env_file: .env
    # Only the dashboard is here. For its link:
    #   docker compose -f compose.bots.yaml exec bots mcbe-agent show-login
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - data:/data
      - ./config.json:/data/config.json:ro
    extra_hosts: ["host.docker.internal:host-gateway"]
    # For the console: docker compose -f compose.bots.yaml attach bots
    stdin_open: true
    restart: unless-stopped
    stop_grace_period: 30s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
