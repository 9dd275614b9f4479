#!/usr/bin/env bash
# Turns the outputs of a stack that holds one OpenShiftClusterIam into the operators' Secrets. It needs the AWS CLI and jq.
#
#   openshift-secrets.sh STACK        prints the Secrets, for `oc apply`: all of them, or none
#   openshift-secrets.sh STACK DIR    in STS mode, writes them and the issuer to DIR/manifests for openshift-install
#
# Static keys go from Secrets Manager to standard output only, never to a file.
set -euo pipefail

fail() {
  echo "$1" >&2
  exit 1
}

stack=${1:?Give the name of the stack.}
directory=${2-}

outputs=$(aws cloudformation describe-stacks --stack-name "$stack" --query 'Stacks[0].Outputs' --output json |
  jq -c '.[]? | select(.Description // "" | test("^(Prints )?manifests/[a-z0-9-]+[.]yaml$"))')
[ -n "$outputs" ] || fail "$stack has no Secrets yet. Set infrastructureId, and deploy it again."

if [ -n "$directory" ]; then
  [[ $outputs != *'"Prints manifests/'* ]] || fail "$stack has static keys, which go into no file. Give no directory, and pipe the output into oc apply."
  [ -d "$directory/manifests" ] || fail "$directory has no manifests folder. Run openshift-install create manifests there first."
fi

secrets=()
while read -r output; do
  description=$(jq -r .Description <<<"$output")
  value=$(jq -r .OutputValue <<<"$output")
  if [ -n "$directory" ]; then
    printf '%s\n' "$value" >"$directory/$description"
  elif [[ $description == Prints* ]]; then
    # For a user, the output is the command that fetches its key from Secrets Manager.
    secret=$(bash -o pipefail -c "$value" </dev/null)
    secrets+=("$secret")
  elif [[ $description == *-credentials.yaml ]]; then
    secrets+=("$value")
  fi
done <<<"$outputs"

[ -n "$directory" ] || printf '%s\n' "${secrets[@]}"
