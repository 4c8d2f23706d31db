replicaCount: 1
image:
  repository: example/app
  tag: stable
  pullPolicy: IfNotPresent
imagePullSecrets: []
logLevel: info
extraArgs: []
extraEnv: []
# Rendered as a template.
motd: ""
# Flat settings for the ConfigMap.
settings: {}
podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
resources: {}
service:
  type: ClusterIP
  port: 80
ingress:
  enabled: false
  hosts:
    - host: app.example.com
      paths: [/]
database:
  enabled: false
  host: ""
  password: ""
tls:
  certificate: ""
