# From the top folder: docker build -f deploy/Dockerfile -t mcbe-agent .
# Add `--target bots` for the image with the Java Edition companions, or `--target bds` for the one that runs your dedicated server.

FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked && cp target/release/mcbe-agent /mcbe-agent

FROM node:22-bookworm-slim AS bots
WORKDIR /app
COPY adapters/java/package.json adapters/java/package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund && npm cache clean --force \
    && install -d -o 10001 -g 10001 /data
COPY adapters/java/ ./
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /mcbe-agent /usr/local/bin/
ENV MCBE_AGENT_DIR=/data MCBE_AGENT_BOTS_APP=/app HOME=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["mcbe-agent"]
CMD ["bots"]

# The server itself is yours to download. It needs libcurl.
FROM debian:trixie-slim AS bds
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libcurl4t64 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /mcbe-agent /usr/local/bin/
COPY deploy/bds-entrypoint /usr/local/bin/
ENV MCBE_AGENT_DIR=/server/mcbe-agent-data HOME=/tmp
USER 1000:1000
WORKDIR /server
EXPOSE 8080 19132/udp 19133/udp
ENTRYPOINT ["bds-entrypoint"]
CMD ["bds", "/server"]

FROM debian:bookworm-slim AS server
RUN install -d -o 10001 -g 10001 /data
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /mcbe-agent /usr/local/bin/
ENV MCBE_AGENT_DIR=/data HOME=/data
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
# Bash can ask by itself, which keeps curl and its libraries out of the image.
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s \
    CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /health HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]
ENTRYPOINT ["mcbe-agent"]
CMD ["serve"]
