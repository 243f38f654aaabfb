# azure, aws, gce, or the path of a provider module in the image.
cloudProvider: ''
# As --nodes: "min:max:name".
nodes: []
# As --node-group-auto-discovery.
autoDiscovery: []
# A Secret that holds the file for --cloud-config, such as azure.json.
cloudConfig:
  secretName: ''
  key: azure.json
# Or that file's path, in one of extraVolumeMounts.
cloudConfigPath: ''
# maxPods and readLagMs; on AWS also prefixDelegation, customNetworking, memoryOverhead and growth.
provider: {}

# One replica leads, and the others stand by.
replicas: 2

server:
  # Built from deploy/Dockerfile, and pushed to a registry of yours.
  image: ''
  # Holds a Lease for each write, so that an outgoing and an incoming leader never write at once.
  leaseLock: true
  extraArgs: []
  env: []
  envFrom: []
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 512Mi }

autoscaler:
  # Defaults to the first release for the cluster's minor version.
  image: ''
  # A write needs a fresh read and the cloud's acceptance within this time.
  grpcTimeout: 30s
  extraArgs: []
  env: []
  envFrom: []
  resources:
    requests: { cpu: 100m, memory: 600Mi }

serviceAccountAnnotations: {}
podLabels: {}
podAnnotations: {}
imagePullSecrets: []
nodeSelector: { kubernetes.io/os: linux }
tolerations: []
priorityClassName: system-cluster-critical

# The rest are named as in Cluster Autoscaler's own chart.

# Its flags as a map, such as { balance-similar-node-groups: true }.
extraArgs: {}
# For --expander=priority: from a priority to patterns of group names.
expanderPriorities: {}
priorityConfigMapAnnotations: {}

# Both containers get these variables and mounts.
extraEnv: {}
extraEnvConfigMaps: {}
extraEnvSecrets: {}
envFromConfigMap: ''
envFromSecret: ''
extraVolumes: []
extraVolumeMounts: []

rbac:
  serviceAccount:
    create: true
    # Defaults to the release's.
    name: ''
    annotations: {}
  additionalRules: []

affinity: {}
dnsPolicy: ClusterFirst
dnsConfig: {}
# The two containers then talk over mutual TLS.
hostNetwork: false
# minAvailable or maxUnavailable. Left empty, there is none.
podDisruptionBudget: {}

# For the metrics of both containers: create, type (ClusterIP), clusterIP, portName (http),
# servicePort (8085), labels and annotations. Left empty, there is none.
service: {}
# Brings the Service with it.
serviceMonitor:
  enabled: false
  namespace: monitoring
  # Its labels, by which Prometheus selects it.
  selector: { release: prometheus-operator }
  interval: 10s
  path: /metrics
  annotations: {}
  relabelings: []
  metricRelabelings: []
