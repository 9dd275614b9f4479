apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: post-install,pre-rollback,post-delete
    helm.sh/hook-delete-policy: hook-succeeded
    helm.sh/hook-output-log-policy: hook-succeeded
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: main}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: random-{{ randAlpha 8 | lower }}, {{ include "hook" "post-upgrade" }}}
spec:
  schedule: "@daily"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: main}]}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: probe, annotations: {helm.sh/hook: test}}
spec: {restartPolicy: Never, containers: [{name: main, image: main}]}
