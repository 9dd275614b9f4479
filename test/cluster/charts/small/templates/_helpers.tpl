{{- define "labels" }}labels: {test/version: {{ .Values.version }}}{{ end }}
{{- define "hook" }}annotations: {helm.sh/hook: "{{ . }}", helm.sh/hook-delete-policy: "before-hook-creation,hook-succeeded"}{{ end }}
