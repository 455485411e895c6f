{{/* Short enough for the suffixes that this chart and a StatefulSet's revision add. */}}
{{- define "berth.name" -}}
{{- $name := ternary .Release.Name (printf "%s-berth" .Release.Name) (contains "berth" .Release.Name) -}}
{{- if gt (len $name) 43 -}}
{{- $name = printf "%s-%s" (trunc 34 $name) (sha256sum $name | trunc 8) -}}
{{- end -}}
{{- replace "." "-" $name -}}
{{- end }}

{{/* Ends the names of objects outside the release's namespace. No other release has the same. */}}
{{- define "berth.scope" -}}
{{ .Release.Namespace }}:{{ .Release.Name }}
{{- end }}

{{- define "berth.selector" -}}
app.kubernetes.io/name: berth
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "berth.masterSelector" -}}
{{ include "berth.selector" . }}
app.kubernetes.io/component: master
{{- end }}

{{- define "berth.postgresSelector" -}}
{{ include "berth.selector" . }}
app.kubernetes.io/component: postgres
{{- end }}

{{- define "berth.labels" -}}
{{ include "berth.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "berth.bundlesPostgres" -}}
{{ if not (or .Values.database.url .Values.database.existingSecret) }}true{{ end }}
{{- end }}

{{/* The container's port that speaks plain HTTP. */}}
{{- define "berth.plainPort" -}}
{{ if .Values.tls.existingSecret }}7071{{ else }}7070{{ end }}
{{- end }}

{{/* Running tasks hold this port, so it is the same with and without TLS, if a Service can map it. */}}
{{- define "berth.internalPort" -}}
{{ if .Values.service.headless }}{{ include "berth.plainPort" . }}{{ else }}7071{{ end }}
{{- end }}

{{- define "berth.apiPort" -}}
{{ if .Values.service.headless }}7070{{ else }}{{ .Values.service.port }}{{ end }}
{{- end }}

{{- define "berth.adminSecret" -}}
{{ .Values.adminToken.existingSecret | default (printf "%s-admin" (include "berth.name" .)) }}
{{- end }}

{{/* With `--reuse-values`, a release from an earlier chart has no such value. */}}
{{- define "berth.secretsKeyName" -}}
{{ (.Values.secretsKey).key | default "key" }}
{{- end }}

{{- define "berth.postgresPassword" -}}
secretKeyRef:
  name: {{ .Values.postgres.password.existingSecret | default (printf "%s-postgres" (include "berth.name" .)) | quote }}
  key: {{ .Values.postgres.password.key | quote }}
{{- end }}

{{/* A JSON list of the namespaces of its own cluster in which the master runs tasks. */}}
{{- define "berth.taskNamespaces" -}}
{{- $all := .Values.extraNamespaces | default list -}}
{{- range .Values.pools -}}
{{- if eq (.cluster | default "local") "local" -}}
{{- $all = append $all (.namespace | default "default") -}}
{{- range .teams -}}
{{- $all = append $all (get (. | default dict) "namespace") -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- $all | compact | uniq | sortAlpha | toJson -}}
{{- end }}

{{- define "berth.image" -}}
{{- $repository := required "set image.repository to an image built with deploy/Dockerfile" .Values.image.repository -}}
{{ $repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "berth.config" -}}
{{- $internal := printf "http://%s-internal.%s.svc:%s" (include "berth.name" .) .Release.Namespace (include "berth.internalPort" .) -}}
listen: 0.0.0.0:7070
pod_url: {{ .Values.podUrl | default $internal | quote }}
{{- if eq (.Values.agentFrom | default (empty .Values.imagePullSecrets | ternary "image" "master")) "image" }}
agent_image: {{ include "berth.image" . | quote }}
{{- end }}
log_format: {{ .Values.logFormat }}
{{- if .Values.tls.existingSecret }}
tls_certificate: /etc/berth/tls/tls.crt
tls_key: /etc/berth/tls/tls.key
pod_listen: 0.0.0.0:7071
{{- end }}
{{- with .Values.publicUrl }}
public_url: {{ . | quote }}
{{- end }}
{{- with .Values.noticeHosts }}
notice_hosts: {{ toJson . }}
{{- end }}
{{- if kindIs "bool" .Values.privateWithoutTeam }}
private_without_team: {{ .Values.privateWithoutTeam }}
{{- end }}
{{- with .Values.clusters }}
clusters:
{{- range . }}
  - name: {{ quote .name }}
    kubeconfig: /etc/berth/clusters/{{ .name }}/{{ .key | default "kubeconfig" }}
    pod_url: {{ quote .podUrl }}
    {{- with .context }}
    context: {{ quote . }}
    {{- end }}
    {{- with .agentImage }}
    agent_image: {{ quote . }}
    {{- end }}
{{- end }}
{{- end }}
{{- range $key, $value := pick .Values "limits" "oidc" "pools" "retention" "smtp" }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* A Secret with one random value, which upgrades and a later installation find again. */}}
{{- define "berth.generatedSecret" -}}
{{- $found := lookup "v1" "Secret" .root.Release.Namespace .name | default dict -}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .name }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{- include "berth.labels" .root | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
data:
  {{ .key | quote }}: {{ dig "data" .key "" $found | default (print .prefix (randAlphaNum 48) | b64enc) | quote }}
{{- end }}
