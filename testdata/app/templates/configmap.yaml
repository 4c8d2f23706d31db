apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  motd: {{ tpl .Values.motd . | quote }}
  {{- with .Values.tls.certificate }}
  ca.crt: {{ quote . }}
  {{- end }}
  {{- range $name, $value := .Values.settings }}
  {{ $name | quote }}: {{ $value | quote }}
  {{- end }}
