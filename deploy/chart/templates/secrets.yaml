{{- $name := include "berth.name" . }}
{{- if and .Values.database.url .Values.database.existingSecret }}
{{- fail "set database.url or database.existingSecret, not both" }}
{{- end }}
{{- if not .Values.adminToken.existingSecret }}
---
{{ include "berth.generatedSecret" (dict "root" . "name" (print $name "-admin") "key" .Values.adminToken.key "prefix" "berth_") }}
{{- end }}
{{- if not (.Values.secretsKey).existingSecret }}
---
{{ include "berth.generatedSecret" (dict "root" . "name" (print $name "-secrets-key") "key" (include "berth.secretsKeyName" .) "prefix" "") }}
{{- end }}
{{- if and (include "berth.bundlesPostgres" .) (not .Values.postgres.password.existingSecret) }}
---
{{ include "berth.generatedSecret" (dict "root" . "name" (print $name "-postgres") "key" .Values.postgres.password.key "prefix" "") }}
{{- end }}
{{- if .Values.database.url }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-database
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "berth.labels" . | nindent 4 }}
data:
  {{ .Values.database.key | quote }}: {{ .Values.database.url | b64enc | quote }}
{{- end }}
