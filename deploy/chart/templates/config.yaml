apiVersion: v1
kind: ConfigMap
metadata: {{- include "nodegroups.metadata" . | nindent 2 }}
data:
  client.yaml: {{ include "nodegroups.clientConfig" . | toJson }}
  {{- if .Values.groups }}
  groups.json: {{ pick .Values "owner" "groups" | toJson | toJson }}
  {{- end }}
