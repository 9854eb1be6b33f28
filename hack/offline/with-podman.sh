#!/usr/bin/env bash
# The half of offline.sh that runs inside the namespace, for Podman.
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

CONTAINERS_CONF=$settings "$@"
