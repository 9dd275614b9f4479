#!/usr/bin/env bash
# Turns the outputs of a stack that holds one OpenShiftClusterIam into the operators' Secrets. It needs the AWS CLI and jq.
#
#   openshift-secrets.sh STACK        prints the Secrets, for `oc apply`
#   openshift-secrets.sh STACK DIR    writes them, and in STS mode the issuer, to DIR/manifests for openshift-install
set -euo pipefail
umask 077

stack=${1:?Give the name of the stack.}
directory=${2-}

outputs=$(aws cloudformation describe-stacks --stack-name "$stack" --query 'Stacks[0].Outputs' --output json |
  jq -c '.[]? | select(.Description // "" | test("^(Prints )?manifests/[a-z0-9-]+[.]yaml$"))')
if [ -z "$outputs" ]; then
  echo "$stack has no Secrets yet. Set infrastructureId, and deploy it again." >&2
  exit 1
fi

while read -r output; do
  description=$(jq -r .Description <<<"$output")
  manifest=$(jq -r .OutputValue <<<"$output")
  if [[ $description == Prints* ]]; then
    # For a user, the output is the command that fetches its key from Secrets Manager.
    manifest=$(bash -o pipefail -c "$manifest" </dev/null)
  fi
  if [ -n "$directory" ]; then
    printf '%s\n' "$manifest" >"$directory/${description#Prints }"
  elif [[ $description == *-credentials.yaml ]]; then
    printf '%s\n' "$manifest"
  fi
done <<<"$outputs"
