# A Bedrock Dedicated Server with the agent in it, on x86-64. Download and unpack the Linux server yourself.
# Put a provider's key and BDS_FOLDER=<its folder> in .env beside this file. If the folder is not
# user 1000's, add BDS_USER=<uid>:<gid>. The agent keeps its data in mcbe-agent-data there. Then:
#   docker compose -f compose.bds.yaml up -d --build
# Cheats stay off unless you add BDS_FLAGS=--yes, which ends the world's achievements for good.
name: mcbe-agent-bds

services:
  server:
    build: { context: .., dockerfile: deploy/Dockerfile, target: bds }
    command: bds /server ${BDS_FLAGS:-}
    user: ${BDS_USER:-1000:1000}
    env_file: .env
    # The dashboard is for this machine alone. For its link:
    #   docker compose -f compose.bds.yaml exec server mcbe-agent show-login
    ports: ["19132:19132/udp", "19133:19133/udp", "127.0.0.1:8080:8080"]
    volumes:
      - type: bind
        source: ${BDS_FOLDER:?set it to the server's folder in .env}
        target: /server
    extra_hosts: ["host.docker.internal:host-gateway"]
    # For the console: docker compose -f compose.bds.yaml attach server
    stdin_open: true
    restart: unless-stopped
    # A kill during the save would harm the world.
    stop_grace_period: 11m
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
