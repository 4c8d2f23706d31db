{{- if .Values.database.enabled }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
data:
  host: {{ required "a database needs a host" .Values.database.host | b64enc }}
  password: {{ .Values.database.password | b64enc | quote }}
{{- end }}
