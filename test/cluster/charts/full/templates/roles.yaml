{{- $name := .Release.Name }}
{{- $labels := include "labels" . }}
{{- $subjects := printf "[{kind: ServiceAccount, namespace: %s, name: default}]" .Release.Namespace }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{ $name }}, {{ $labels }}}
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}
  - {apiGroups: [""], resources: [{{ eq .Values.version "old" | ternary "nodes" "events" }}], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{ $name }}, {{ $labels }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: {{ $subjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: {{ $name }}, namespace: kube-system, {{ $labels }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects: {{ $subjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: migrator, {{ include "hook" "pre-install" }}}
rules: [{apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [migration], verbs: [get, update]}]
{{- /* Hooks run by name, so the first of these bindings is created before its role, and the second after. */}}
{{- range $binding := list "early" "punctual" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: {{ $binding }}, {{ include "hook" "pre-install" }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: migrator}
subjects: {{ $subjects }}
{{- end }}
