{{- $name := .Release.Name }}
{{- $labels := include "labels" . }}
apiVersion: v1
kind: List
items:
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: first, {{ $labels }}}}
  - {apiVersion: example.com/v1, kind: Mouse, metadata: {name: {{ $name }}, {{ $labels }}}}
---
apiVersion: v1
kind: ConfigMapList
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: listed, {{ $labels }}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com, {{ $labels }}}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: {{ $name }}, {{ $labels }}}
spec:
  paramKind: {apiVersion: v1, kind: LimitRange}
  matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [gadgets]}]}
  validations: [{expression: "true"}]
{{- range $suffix, $reference := dict "named" "name: limits, namespace: default" "selected" "selector: {}, namespace: kube-public" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: {{ $name }}-{{ $suffix }}, {{ $labels }}}
spec:
  policyName: {{ $name }}
  validationActions: [Audit]
  paramRef: {parameterNotFoundAction: Allow, {{ $reference }}}
{{- end }}
---
apiVersion: v1
kind: Namespace
metadata: {name: {{ $name }}-own, {{ $labels }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: elsewhere, namespace: {{ $name }}-own, {{ $labels }}}
