/** The start of the script: its settings, and the functions that the rest calls. */
export const PRELUDE = `#!/bin/sh
# Gathers the input of "cdk-k8s-least-privilege preflight". It only reads from AWS and from kubectl's current cluster.
#
#   sh collect.sh [FOLDER]
#
# DAYS is how far back to read CloudTrail's event history, up to 90. With DAYS=0, add a trail to the folder yourself.
set -fu
umask 077
out=\${1:-preflight-input}
days=\${DAYS:-7}
export AWS_PAGER=
case $days in '' | *[!0-9]*) echo "error: DAYS must be a number of days." >&2; exit 2 ;; esac
if [ -n "$(ls -A -- "$out" 2>/dev/null)" ]; then echo "error: $out is not empty. Name a new folder." >&2; exit 2; fi
mkdir -p -- "$out" || exit 2
errors=$(mktemp) || exit 2
trap 'rm -f "$errors"' EXIT
since=$(( $(date +%s) - days * 86400 ))
account=$(aws sts get-caller-identity --query Account --output text) || exit 2

# What fails leaves a file that preflight cannot read, so that a gap never passes for a clean result.
failed() {
  { echo "This command failed: $*"; cat "$errors"; } | tee -a "$out/failures.txt" >&2
}

# save NAME COMMAND...: a kind or a stack that does not exist is no failure.
save() {
  file=$out/$place-$1.json
  shift
  echo "$file" >&2
  "$@" >>"$file" 2>"$errors" || grep -Eq "doesn't have a resource type|Stack with id .* does not exist" "$errors" || failed "$@"
  [ -s "$file" ] || rm -f "$file"
}

# from NAME SERVICE COMMAND...
from() {
  name=$1
  shift
  save "$name" aws "$@" --output json \${region:+--region "$region"}
}

# list QUERY SERVICE COMMAND...: prints IDs or ARNs.
list() {
  query=$1
  shift
  aws "$@" --query "$query" --output text \${region:+--region "$region"} 2>"$errors" || failed aws "$@"
}

# batches WORDS NAME SERVICE COMMAND... OPTION: gives the option 20 words at a time.
batches() {
  words=$1
  shift
  printf '%s\\n' $words | sort -u | paste -d ' ' - - - - - - - - - - - - - - - - - - - - | while read -r batch; do
    [ -z "$batch" ] || from "$@" $batch </dev/null
  done
}

# within ACCOUNT REGION: whether the credentials are for that account. An empty account or region stands for the CLI's own.
within() {
  region=$2
  place=\${1:-account}-\${2:-region}
  if [ -n "$1" ] && [ "$1" != "$account" ] && expr "$account" : '[0-9]\\{12\\}$' >/dev/null; then
    echo "Skipping the account $1: the credentials are for $account." >&2
    return 1
  fi
  gathered=yes
}
`;

export const ENDING = `
if [ -z "\${gathered:-}" ]; then echo "error: No identity of the assembly is in the account $account." >&2; exit 2; fi
if [ -e "$out/failures.txt" ]; then echo "error: Some commands failed. See $out/failures.txt." >&2; exit 1; fi
echo "Done. Give $out to preflight." >&2
`;
