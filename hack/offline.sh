#!/usr/bin/env bash
# Runs a command, and the Podman containers that it starts, in a network namespace with no way out. Needs root.
set -euo pipefail

settings=$(mktemp)
trap 'rm -f "$settings"' EXIT
# Podman's defaults need systemd, and the right to raise limits. A CI machine may have neither.
cat >"$settings" <<TOML
[containers]
default_ulimits = ["nofile=$(ulimit -Hn):$(ulimit -Hn)", "nproc=16384:16384"]
log_driver = "k8s-file"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
[network]
network_backend = "netavark"
TOML
# kind mounts this into every node.
mkdir -p /lib/modules

KIND_EXPERIMENTAL_PROVIDER=podman CONTAINERS_CONF=$settings unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
