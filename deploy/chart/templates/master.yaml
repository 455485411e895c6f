{{- $name := include "berth.name" . }}
{{- $health := dict "path" "/healthz" "port" (include "berth.plainPort" . | int) | toJson }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "berth.masterSelector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "berth.masterSelector" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        # The master reads its configuration only when it starts.
        checksum/config: {{ print (include "berth.config" .) .Values.database.url | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      # A Service named berth would add variables that begin with BERTH_.
      enableServiceLinks: false
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $key, $value := pick .Values "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          # Counts only this revision's pods, so that the replicas are apart after an upgrade too.
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "berth.masterSelector" . | nindent 14 }}
        {{- end }}
      containers:
        - name: berth
          image: {{ include "berth.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [berth, serve]
          # Variables, not flags, so that `berth doctor` in this container finds the same settings.
          env:
            - {name: BERTH_CONFIG, value: /etc/berth/config/berth.yaml}
            - {name: BERTH_HOME, value: /tmp/berth}
            - name: BERTH_ADMIN_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "berth.adminSecret" . | quote }}
                  key: {{ .Values.adminToken.key | quote }}
            - name: BERTH_SECRETS_KEY
              valueFrom:
                secretKeyRef:
                  name: {{ (.Values.secretsKey).existingSecret | default (print $name "-secrets-key") | quote }}
                  key: {{ include "berth.secretsKeyName" . | quote }}
            {{- if include "berth.bundlesPostgres" . }}
            - name: BERTH_DATABASE_URL
              value: postgres://berth@{{ $name }}-postgres.{{ .Release.Namespace }}.svc/berth
            - name: PGPASSWORD
              valueFrom: {{- include "berth.postgresPassword" . | nindent 16 }}
            {{- else }}
            - name: BERTH_DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: {{ .Values.database.existingSecret | default (print $name "-database") | quote }}
                  key: {{ .Values.database.key | quote }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: api, containerPort: 7070}
            {{- if .Values.tls.existingSecret }}
            - {name: internal, containerPort: 7071}
            {{- end }}
          # The master listens only once it has reached and migrated the database. Allow ten minutes.
          startupProbe: {httpGet: {{ $health }}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 300}
          livenessProbe: {httpGet: {{ $health }}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          # Not /readyz: without Postgres every replica would leave the Service at once, and clients
          # would get a refused connection in place of a 503 that says why.
          readinessProbe: {httpGet: {{ $health }}, periodSeconds: 5, timeoutSeconds: 3, failureThreshold: 2}
          lifecycle:
            # Serves on while the Services drop this pod.
            preStop: {sleep: {seconds: 5}}
          resources: {{- toYaml (.Values.resources | default dict) | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/berth/config, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.tls.existingSecret }}
            - {name: tls, mountPath: /etc/berth/tls, readOnly: true}
            {{- end }}
            {{- range $index, $cluster := .Values.clusters }}
            - {name: cluster-{{ $index }}, mountPath: /etc/berth/clusters/{{ $cluster.name }}, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ $name }}}}
        - {name: tmp, emptyDir: {}}
        {{- with .Values.tls.existingSecret }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- range $index, $cluster := .Values.clusters }}
        # Optional, so that a missing Secret makes one cluster away and does not stop the master.
        - {name: cluster-{{ $index }}, secret: {secretName: {{ quote $cluster.existingSecret }}, optional: true}}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- if and .Values.podDisruptionBudget.enabled (gt (int .Values.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "berth.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "berth.masterSelector" . | nindent 6 }}
{{- end }}
