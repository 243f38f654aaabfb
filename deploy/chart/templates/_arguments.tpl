{{/*
Cluster Autoscaler's extra arguments as JSON: those that it gets, and under "groups" those that name
groups. Over externalgrpc it would accept the latter and ignore them, so the server gets them.
*/}}
{{- define "nodegroups.extraArguments" -}}
{{- $given := list }}
{{- range $key, $value := .Values.extraArgs }}
  {{- /* A suffix such as _1 lets a map hold one flag twice. */}}
  {{- $flag := print "--" (splitList "_" $key | first) }}
  {{- if kindIs "invalid" $value }}
    {{- /* Cluster Autoscaler's chart sets these three by default, so there a null removes them. */}}
    {{- if not (has $key (list "logtostderr" "stderrthreshold" "v")) }}
      {{- $given = append $given $flag }}
    {{- end }}
  {{- else }}
    {{- $given = append $given (print $flag "=" (include "nodegroups.text" $value)) }}
  {{- end }}
{{- end }}
{{- $autoscaler := list }}
{{- $groups := list }}
{{- $unfinished := "" }}
{{- range concat $given (.Values.autoscaler.extraArgs | default list) }}
  {{- $argument := print $unfinished . }}
  {{- $unfinished = "" }}
  {{- /* Cluster Autoscaler reads an underscore in a flag's name as a dash. */}}
  {{- $name := regexFind "^--[^=]+" $argument }}
  {{- $argument = print (replace "_" "-" $name) (trimPrefix $name $argument) }}
  {{- if regexMatch "^--(nodes|node-group-auto-discovery|cloud-provider|cloud-config|expander)$" $argument }}
    {{- $unfinished = print $argument "=" }}
  {{- else if regexMatch "^--(nodes|node-group-auto-discovery)=" $argument }}
    {{- $groups = append $groups $argument }}
  {{- else if and (hasPrefix "--cloud-provider=" $argument) (ne $argument "--cloud-provider=externalgrpc") }}
    {{- fail (print $argument " would have Cluster Autoscaler bypass the server: set cloudProvider instead") }}
  {{- else if and (hasPrefix "--cloud-config=" $argument) (ne $argument "--cloud-config=/etc/externalgrpc/client.yaml") }}
    {{- fail (print $argument " would replace the address of the server: set cloudConfigPath instead") }}
  {{- else }}
    {{- $autoscaler = append $autoscaler $argument }}
  {{- end }}
{{- end }}
{{- if $unfinished }}{{ fail (print (trimSuffix "=" $unfinished) " needs a value") }}{{ end }}
{{- dict "autoscaler" $autoscaler "groups" $groups | toJson }}
{{- end }}

{{/*
Over externalgrpc, Cluster Autoscaler compares groups without knowing their cloud. These are the
labels by which a cloud's similar groups differ, and which its own comparison overlooks.
*/}}
{{- define "nodegroups.balancingLabels" -}}
aws: &aws
  - alpha.eksctl.io/instance-id
  - alpha.eksctl.io/nodegroup-name
  - eks.amazonaws.com/nodegroup
  - k8s.amazonaws.com/eniConfig
  - lifecycle
  - topology.ebs.csi.aws.com/zone
  - topology.k8s.aws/zone-id
ec2: *aws
azure: &azure
  - agentpool
  - kubernetes.azure.com/agentpool
  - kubernetes.azure.com/consolidated-additional-properties
  - kubernetes.azure.com/node-image-version
  - topology.disk.csi.azure.com/zone
  # Tags of a scale set, which its template has as labels.
  - aksEngineVersion
  - creationSource
  - poolName
  - resourceNameSuffix
  # The tags that AKS writes in their place today, which that comparison does not know.
  - aks-managed-consolidated-additional-properties
  - aks-managed-createOperationID
  - aks-managed-creationSource
  - aks-managed-operationID
  - aks-managed-poolName
  - aks-managed-resourceNameSuffix
azure-vms: *azure
gce:
  - topology.gke.io/zone
{{- end }}

{{- define "nodegroups.autoscalerArguments" -}}
{{- $extra := (include "nodegroups.extraArguments" . | fromJson).autoscaler -}}
- --cloud-provider=externalgrpc
- --cloud-config=/etc/externalgrpc/client.yaml
- --namespace={{ .Release.Namespace }}
- --leader-elect=true
{{- /* --balancing-label replaces the comparison, and may not be combined with these. */}}
{{- if not (join " " $extra | regexMatch "(^| )--balancing-label[= ]") }}
{{- range get (include "nodegroups.balancingLabels" . | fromYaml) .Values.cloudProvider | default list }}
- --balancing-ignore-label={{ . }}
{{- end }}
{{- end }}
{{- range $extra }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{- define "nodegroups.serverArguments" -}}
{{- $moved := (include "nodegroups.extraArguments" . | fromJson).groups }}
{{- if not (or .Values.nodes .Values.autoDiscovery .Values.groups $moved) }}
{{- fail "set nodes or autoDiscovery, or groups for plain machines: there is no group to scale" }}
{{- end -}}
- serve
- {{ required "set cloudProvider to azure, azure-vms, aws, ec2, gce or the path of a module" .Values.cloudProvider | print "--cloud-provider=" | include "nodegroups.literal" }}
- --address={{ include "nodegroups.grpcAddress" . }}
- --http-address=0.0.0.0:8087
{{- $bounds := "^(--nodes=)?[0-9]+:[0-9]+:" }}
{{- $named := list }}
{{- range .Values.nodes }}
{{- $named = append $named (regexReplaceAll $bounds . "") }}
- {{ print "--nodes=" . | include "nodegroups.literal" }}
{{- end }}
{{- range .Values.autoDiscovery }}
- {{ print "--node-group-auto-discovery=" . | include "nodegroups.literal" }}
{{- end }}
{{- /* A group that is in both keeps the bounds in `nodes`. */}}
{{- range uniq $moved }}
{{- if not (has (regexReplaceAll $bounds . "") $named) }}
- {{ toJson . }}
{{- end }}
{{- end }}
{{- if and (.Values.cloudConfig).secretName .Values.cloudConfigPath }}
{{- fail "set cloudConfig.secretName or cloudConfigPath, not both" }}
{{- else if (.Values.cloudConfig).secretName }}
- --cloud-config=/etc/nodegroups/cloud-config
{{- else if .Values.cloudConfigPath }}
- {{ print "--cloud-config=" .Values.cloudConfigPath | include "nodegroups.literal" }}
{{- end }}
{{- if .Values.groups }}
- --groups=/etc/nodegroups-groups/groups.json
{{- end }}
{{- range $name, $value := .Values.provider }}
{{- if eq $name "readLagMs" }}
- --read-lag={{ int $value }}ms
{{- else if not (kindIs "bool" $value) }}
- --{{ kebabcase $name }}={{ include "nodegroups.text" $value }}
{{- else if $value }}
- --{{ kebabcase $name }}
{{- end }}
{{- end }}
{{- if .Values.hostNetwork }}
- --tls-cert=/etc/grpc-tls/tls.crt
- --tls-key=/etc/grpc-tls/tls.key
- --tls-ca=/etc/grpc-tls/ca.crt
{{- end }}
{{- if .Values.server.leaseLock }}
- --lease-namespace={{ .Release.Namespace }}
{{- end }}
{{- range .Values.server.extraArgs }}
- {{ toJson . }}
{{- end }}
{{- end }}
