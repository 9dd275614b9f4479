{{- $name := .Release.Name }}
{{- $labels := include "labels" . }}
{{- if eq .Values.version "old" }}
apiVersion: v1
kind: ConfigMap
metadata: {name: removed, {{ $labels }}}
{{- else }}
apiVersion: v1
kind: ServiceAccount
metadata: {name: added, {{ $labels }}}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ $name }}, {{ $labels }}}
rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{ $name }}, {{ $labels }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: [{kind: ServiceAccount, namespace: {{ .Release.Namespace }}, name: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: {{ $name }}, {{ $labels }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, namespace: {{ .Release.Namespace }}, name: default}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, {{ include "hook" "pre-upgrade" }}}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: main}]}
