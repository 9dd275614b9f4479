{{- $labels := include "labels" . }}
{{- if eq .Values.version "old" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: removed, {{ $labels }}}
spec: {podSelector: {}}
{{- else }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: added, {{ $labels }}}
spec: {maxUnavailable: 1}
{{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: kept, {{ $labels }}, annotations: {helm.sh/resource-policy: keep}}
---
apiVersion: v1
kind: Secret
metadata: {name: looked-up, {{ $labels }}}
stringData: {cluster: "{{ dig "metadata" "uid" "" (lookup "v1" "Namespace" "" "kube-system") }}"}
