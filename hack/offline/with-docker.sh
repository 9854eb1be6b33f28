#!/usr/bin/env bash
# The half of offline.sh that runs inside the namespace, for Docker. The machine's own daemon is outside
# the namespace, so this starts another, which shares nothing with it and is removed with all its data.
set -euo pipefail
command -v dockerd >/dev/null || { echo "offline.sh needs dockerd, which is not on PATH" >&2; exit 1; }

# Not in /tmp, which may be held in memory.
state=$(mktemp -d /var/tmp/bmclab-docker.XXXXXX)
cgroup=/${state##*/}
cat >"$state/daemon.json" <<JSON
{
  "hosts": ["unix://$state/docker.sock"],
  "data-root": "$state/data",
  "exec-root": "$state/run",
  "pidfile": "$state/docker.pid",
  "bridge": "none",
  "exec-opts": ["native.cgroupdriver=cgroupfs"],
  "cgroup-parent": "$cgroup",
  "default-ulimits": {
    "nofile": {"Name": "nofile", "Soft": $(ulimit -Hn), "Hard": $(ulimit -Hn)},
    "nproc": {"Name": "nproc", "Soft": 16384, "Hard": 16384}
  }
}
JSON

# setsid keeps Ctrl-C from the daemon, which the command needs for its clean-up. setpriv ends it if this script is killed.
# A /run of its own hides the machine's containerd, which dockerd would otherwise use.
setsid setpriv --pdeathsig TERM unshare --mount sh -ec 'mount -t tmpfs tmpfs /run; mount --make-rshared /; exec "$@"' \
  sh dockerd --config-file "$state/daemon.json" </dev/null >"$state/log" 2>&1 &
daemon=$!

remove_daemon() {
  trap '' INT TERM HUP
  kill "$daemon" 2>/dev/null || true
  wait "$daemon" || true
  find /sys/fs/cgroup{,/*}"$cgroup" -depth -type d -delete 2>/dev/null || true
  rm -rf --one-file-system "$state"
}
trap remove_daemon EXIT

export DOCKER_HOST=unix://$state/docker.sock
unset DOCKER_CONTEXT DOCKER_TLS_VERIFY
until docker version >/dev/null 2>&1; do
  if ! kill -0 "$daemon" 2>/dev/null || ((SECONDS > 120)); then
    echo "dockerd did not start. It printed:" >&2
    tail -n 20 "$state/log" >&2
    exit 1
  fi
  sleep 0.2
done

"$(dirname "$0")/../node-image/build.sh" --if-cached "${NODE_IMAGE:-localhost/bmclab-node}" >&2
"$@"
