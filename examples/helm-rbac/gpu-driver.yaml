# A made-up GPU driver, in the form that `helm template gpu-driver ./chart --namespace gpu --include-crds` prints.
---
# Source: gpu-driver/crds/partitions.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: partitions.gpu.example.com
spec:
  group: gpu.example.com
  scope: Cluster
  names: { kind: Partition, plural: partitions }
  versions:
    - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }
---
# Source: gpu-driver/templates/accounts.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubelet-plugin
---
# Source: gpu-driver/templates/accounts.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: controller
---
# Source: gpu-driver/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: gpu-driver-controller
rules:
  - { apiGroups: [gpu.example.com], resources: [partitions], verbs: [get, list, watch, update] }
---
# Source: gpu-driver/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: gpu-driver-controller
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gpu-driver-controller }
subjects:
  - { kind: ServiceAccount, namespace: gpu, name: controller }
---
# Source: gpu-driver/templates/kubelet-plugin.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kubelet-plugin
spec:
  selector:
    matchLabels: { app: kubelet-plugin }
  template:
    metadata:
      labels: { app: kubelet-plugin }
    spec:
      serviceAccountName: kubelet-plugin
      containers:
        - name: plugin
          image: example.com/gpu-driver:1.0.0
          securityContext: { privileged: true }
          volumeMounts:
            - { name: plugins, mountPath: /var/lib/kubelet/plugins }
      volumes:
        - { name: plugins, hostPath: { path: /var/lib/kubelet/plugins } }
---
# Source: gpu-driver/templates/controller.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller
spec:
  selector:
    matchLabels: { app: controller }
  template:
    metadata:
      labels: { app: controller }
    spec:
      serviceAccountName: controller
      containers:
        - name: controller
          image: example.com/gpu-driver:1.0.0
