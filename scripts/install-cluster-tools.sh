#!/usr/bin/env bash
# Installs the programs that `npx projen test:cluster` runs into .tools/, from conda-forge. Skips what is already there.
set -euo pipefail

tools="${CLUSTER_TOOLS:-$(cd "$(dirname "$0")/.." && pwd)/.tools}"

# install FOLDER "PROGRAM..." PACKAGE...
install() {
  local prefix="$tools/$1" programs="$2" program
  shift 2
  for program in $programs; do
    if [ ! -x "$prefix/bin/$program" ]; then
      command -v micromamba >/dev/null || { echo "Install micromamba first: it fetches $* from conda-forge." >&2; exit 1; }
      echo "Installing $* into $prefix"
      micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
      return
    fi
  done
}

install kubernetes 'etcd kube-apiserver kube-controller-manager kubectl' etcd 'kubernetes-server=1.34' 'kubernetes-client=1.34'
install helm3 helm 'kubernetes-helm=3'
install helm4 helm 'kubernetes-helm=4'
