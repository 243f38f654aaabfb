# azure, azure-vms, aws, ec2, gce, or the path of a provider module in the image.
cloudProvider: ''
# As --nodes: "min:max:name".
nodes: []
# As --node-group-auto-discovery.
autoDiscovery: []
# Instead, on ec2 and azure-vms: what the file for --groups holds. It goes in a ConfigMap, so put no
# secret in it.
owner: ''
groups: []
# A Secret that holds the file for --cloud-config, such as azure.json. It is read at the start.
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
  # For `nodegroups serve`.
  extraArgs: []
  env: []
  envFrom: []
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    # Raise it for more than 50,000 machines.
    limits: { memory: 512Mi }

autoscaler:
  # Defaults to the first release for the cluster's minor version.
  image: ''
  # The limit for each call. A write needs a fresh read and the cloud's acceptance within it.
  grpcTimeout: 30s
  # Such as --expander=price. Here and in the map extraArgs below, --cloud-provider and --cloud-config
  # are refused, and --nodes and --node-group-auto-discovery go to the server instead.
  # On aws, azure and gce, the chart adds a --balancing-ignore-label for each label that Cluster
  # Autoscaler's own provider ignores, and for AKS's tags that differ by pool. With a --balancing-label
  # it adds none.
  extraArgs: []
  env: []
  envFrom: []
  resources:
    requests: { cpu: 100m, memory: 600Mi }

# For cloud identity and scraping.
serviceAccountAnnotations: {}
podLabels: {}
podAnnotations: {}
imagePullSecrets: []
nodeSelector: { kubernetes.io/os: linux }
tolerations: []
priorityClassName: system-cluster-critical

# The rest are named as in Cluster Autoscaler's own chart. Its other keys under rbac, service and
# podDisruptionBudget are taken only at its defaults.

# Its flags as a map, such as { balance-similar-node-groups: true }.
# A suffix repeats a flag, as in startup-taint_1.
extraArgs: {}
# These need --expander=priority. From a priority to patterns of group names.
expanderPriorities: {}
priorityConfigMapAnnotations: {}

# Both containers get these variables and mounts. A container's own env wins.
extraEnv: {}
extraEnvConfigMaps: {}
extraEnvSecrets: {}
envFromConfigMap: ''
envFromSecret: ''
extraVolumes: []
extraVolumeMounts: []

rbac:
  serviceAccount:
    # If false, an account that exists gets the rights.
    create: true
    # Defaults to the release's.
    name: ''
    annotations: {}
  # For its ClusterRole.
  additionalRules: []

affinity: {}
dnsPolicy: ClusterFirst
dnsConfig: {}
# The two containers then talk over mutual TLS. The key is made once, for ten years, in the Secret
# RELEASE-grpc-tls. `helm template` makes a new one each time.
hostNetwork: false
# minAvailable or maxUnavailable, and annotations. Left empty, there is none.
podDisruptionBudget: {}

# For the metrics of both containers: create, type (ClusterIP), clusterIP, portName (http),
# servicePort (8085), labels and annotations. Any of these turns it on, unless create is false.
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
