# One process with SQLite. Put a provider's key in .env beside this file, then:
#   docker compose up -d --build && docker compose exec agent mcbe-agent show-login
name: mcbe-agent

services:
  agent:
    build: { context: .., dockerfile: deploy/Dockerfile, target: server }
    env_file: .env
    ports: ["8080:8080"]
    volumes:
      - data:/data
      - ./config.json:/data/config.json:ro
    extra_hosts: ["host.docker.internal:host-gateway"]
    restart: unless-stopped
    stop_grace_period: 30s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
