{{- $minor := regexFind "[0-9]+" .Capabilities.KubeVersion.Minor }}
{{- $matchingAutoscaler := printf "registry.k8s.io/autoscaling/cluster-autoscaler:v1.%s.0" $minor }}
{{- $tls := "" }}
{{- if .Values.hostNetwork }}
{{- $tls = include "nodegroups.tlsSecret" . }}
{{ $tls }}
---
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "nodegroups.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if .Values.hostNetwork }}
  # A new pod needs the ports of a node, which an old one may have to give up first.
  strategy: { rollingUpdate: { maxUnavailable: 1 } }
  {{- end }}
  selector:
    matchLabels: {{- include "nodegroups.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "nodegroups.selector" . | fromYaml) (.Values.podLabels | default dict) | toJson }}
      annotations:
        # Each program reads its config once, so a change must replace the pods.
        nodegroups/client-config: {{ print (include "nodegroups.clientConfig" .) $tls | sha256sum | quote }}
        {{- if .Values.groups }}
        nodegroups/groups: {{ pick .Values "owner" "groups" | toJson | sha256sum | quote }}
        {{- end }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ include "nodegroups.serviceAccount" . }}
      priorityClassName: {{ quote .Values.priorityClassName }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      {{- with .Values.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      hostNetwork: {{ .Values.hostNetwork | default false }}
      dnsPolicy: {{ .Values.dnsPolicy | default "ClusterFirst" }}
      {{- with .Values.dnsConfig }}
      dnsConfig: {{ toJson . }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "nodegroups.selector" . | nindent 14 }}
      # Cluster Autoscaler stops first, and the server then finishes the writes that it has sent.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        # A sidecar: it is serving before Cluster Autoscaler starts, and until that has stopped.
        - name: nodegroups
          restartPolicy: Always
          image: {{ required "set server.image to an image built from deploy/Dockerfile" .Values.server.image | quote }}
          args: {{- include "nodegroups.serverArguments" . | nindent 12 }}
          {{- include "nodegroups.environment" (list . .Values.server) | nindent 10 }}
          ports:
            - { name: server-http, containerPort: 8087 }
          startupProbe:
            httpGet: { path: /healthz, port: server-http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: server-http }
            timeoutSeconds: 5
          resources: {{ toJson .Values.server.resources }}
          securityContext: {{- include "nodegroups.containerSecurity" . | nindent 12 }}
          volumeMounts:
            {{- if (.Values.cloudConfig).secretName }}
            - { name: cloud-config, mountPath: /etc/nodegroups, readOnly: true }
            {{- end }}
            {{- if .Values.groups }}
            - { name: client-config, mountPath: /etc/nodegroups-groups, readOnly: true }
            {{- end }}
            {{- include "nodegroups.sharedMounts" . | nindent 12 }}
      containers:
        - name: cluster-autoscaler
          image: {{ .Values.autoscaler.image | default $matchingAutoscaler | quote }}
          command: [/cluster-autoscaler]
          args: {{- include "nodegroups.autoscalerArguments" . | nindent 12 }}
          {{- include "nodegroups.environment" (list . .Values.autoscaler) | nindent 10 }}
          ports:
            - { name: autoscaler-http, containerPort: 8085 }
          livenessProbe:
            httpGet: { path: /health-check, port: autoscaler-http }
            timeoutSeconds: 5
          resources: {{ toJson .Values.autoscaler.resources }}
          securityContext: {{- include "nodegroups.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - { name: client-config, mountPath: /etc/externalgrpc, readOnly: true }
            {{- include "nodegroups.sharedMounts" . | nindent 12 }}
      volumes:
        - name: client-config
          configMap: { name: {{ quote .Release.Name }} }
        {{- if .Values.hostNetwork }}
        - name: grpc-tls
          secret: { secretName: {{ include "nodegroups.tlsSecretName" . }} }
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
        {{- with .Values.cloudConfig }}
        {{- if .secretName }}
        - name: cloud-config
          secret:
            secretName: {{ quote .secretName }}
            items: [{ key: {{ quote .key }}, path: cloud-config }]
        {{- end }}
        {{- end }}
