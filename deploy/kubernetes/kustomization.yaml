# Gateways and workers, for a Redis and a Postgres that you already have. The Secret `mcbe-agent`
# must hold DATABASE_URL, REDIS_URL, WEBSOCKET_PASSWORD, SECRET_KEY, API_TOKEN and a provider's key.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [gateway.yaml, worker.yaml]

images:
  - name: mcbe-agent
    # Where you pushed the image built from deploy/Dockerfile.
    newName: mcbe-agent
    newTag: local

# The map's name carries a hash, so a changed config restarts every pod.
configMapGenerator:
  - name: mcbe-agent
    files: [config.json]
