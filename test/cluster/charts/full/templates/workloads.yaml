{{- $labels := include "labels" . }}
{{- range $kind := list "Deployment" "StatefulSet" "DaemonSet" }}
---
apiVersion: apps/v1
kind: {{ $kind }}
metadata: {name: web, {{ $labels }}}
spec:
  selector: {matchLabels: {app: {{ $kind }}}}
  template:
    metadata: {labels: {app: {{ $kind }}}}
    spec: {containers: [{name: main, image: "main:{{ $.Values.version }}"}]}
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {name: web, {{ $labels }}}
spec: {type: LoadBalancer, ports: [{port: 80}]}
