#!/usr/bin/env bash
# Runs a command, and the containers that it starts, in a network namespace with no way out. Needs root.
# KIND_EXPERIMENTAL_PROVIDER chooses the engine. The default is Podman, or Docker if only that is installed.
set -euo pipefail
(($# > 0)) || { echo "usage: offline.sh COMMAND [ARGUMENT...]" >&2; exit 2; }

default=podman
if ! command -v podman >/dev/null && command -v dockerd >/dev/null; then
  default=docker
fi
export KIND_EXPERIMENTAL_PROVIDER=${KIND_EXPERIMENTAL_PROVIDER:-$default}
with_engine=$(dirname "$0")/offline/with-$KIND_EXPERIMENTAL_PROVIDER.sh
[[ -e $with_engine ]] || { echo "KIND_EXPERIMENTAL_PROVIDER must be docker or podman" >&2; exit 2; }

# kind mounts this into every node.
mkdir -p /lib/modules

exec unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$with_engine" "$@"
