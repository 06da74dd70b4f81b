apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcbe-agent-gateway
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: mcbe-agent
      app.kubernetes.io/component: gateway
  template:
    metadata:
      labels: *labels
    spec:
      # A drain takes up to 25 s.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gateway
          image: mcbe-agent
          args: [serve, --role=gateway, --port=8080]
          envFrom:
            - secretRef: { name: mcbe-agent }
          ports:
            - { name: http, containerPort: 8080 }
          # /health stays 200 while Redis or Postgres is down, so an outage restarts no pod.
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /health, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          # A starting point: docs/reference/deployment.md has the sizing.
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: config, mountPath: /data/config.json, subPath: config.json, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: data, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        - { name: config, configMap: { name: mcbe-agent } }
---
# TCP and no Ingress: an HTTP proxy may rewrite `Connection: Upgrade`, and the game then hangs up.
apiVersion: v1
kind: Service
metadata:
  name: mcbe-agent
spec:
  type: LoadBalancer
  # Keeps each game's address, by which wrong passwords are counted.
  externalTrafficPolicy: Local
  selector:
    app.kubernetes.io/name: mcbe-agent
    app.kubernetes.io/component: gateway
  ports:
    - { name: game, port: 8080, targetPort: http }
---
# A game does not reconnect by itself, so node upkeep takes one gateway at a time.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mcbe-agent-gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: mcbe-agent
      app.kubernetes.io/component: gateway
