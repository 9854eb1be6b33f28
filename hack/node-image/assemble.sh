#!/usr/bin/env bash
# Writes the file system of a kind node to an archive, from Debian and conda-forge packages.
# node/ is laid over the node's file system, and pods/ over that of the cluster's own pods.
set -euo pipefail
cd "$(dirname "$0")"

output=${1:?usage: assemble.sh /PATH/OF/ARCHIVE}
kubernetes=1.34

for program in mmdebstrap micromamba; do
  command -v "$program" >/dev/null || { echo "the node image needs $program, which is not on PATH" >&2; exit 1; }
done
[[ $EUID == 0 ]] || { echo "building the node image needs root" >&2; exit 1; }

work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
chmod 755 "$work" # apt downloads as a user of its own
node=$work/node

# bootstrap VARIANT SUITE FOLDER PACKAGE...
bootstrap() {
  mmdebstrap --quiet --variant="$1" --include="${*:4}" --aptopt='Acquire::Retries "3"' \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/'{doc,man,locale}'/*' "$2" "$3"
}

echo "installing the packages"
CONDA_PKGS_DIRS=$work/packages micromamba create --yes --quiet --root-prefix "$work/mamba" --prefix "$work/conda" \
  --override-channels --channel conda-forge kubernetes-{server,node,client}=$kubernetes coredns
# Later releases of systemd refuse a host that has cgroup v1.
bootstrap essential bookworm "$node" systemd systemd-sysv dbus containerd runc containernetworking-plugins \
  iptables iproute2 conntrack ethtool mount kmod procps
# The etcd of bookworm and of conda-forge is too old for kubeadm's health checks.
bootstrap extract trixie "$work/base" base-files dash sed iptables conntrack catatonit
bootstrap extract trixie "$work/etcd" etcd-server

echo "packing the cluster's images"
cp -r pods/. "$work/base"
ln -s /usr/bin/kube-proxy "$work/base/usr/local/bin/kube-proxy"
for name in ip{,6}tables{,-save,-restore}; do
  ln -s xtables-nft-multi "$work/base/usr/sbin/$name"
done
version=$("$work/conda/bin/kubeadm" version --output short)
"$work/conda/bin/kubeadm" config images list --kubernetes-version "$version" >"$work/names"
named() { grep "/$1:" "$work/names"; }

# pack ROLE NAME PROGRAM ENTRYPOINT adds an image to the archive of a role: the base, and one program.
pack() {
  local archive=$work/archives/$1 name=$2 program=$3 entrypoint=$4
  mkdir -p "$archive"
  [[ -e $archive/base.tar ]] || tar -C "$work/base" --exclude=./dev --exclude=./var --exclude=./usr/share -cf "$archive/base.tar" .
  tar -C "$(dirname "$program")" --transform 's,^,usr/bin/,' -cf "$archive/$name.tar" "$(basename "$program")"
  # shellcheck disable=SC2046,SC2183 # one word for each layer
  printf '{"os":"linux","architecture":"%s","config":{"Entrypoint":%s,"Env":["PATH=/usr/local/bin:/usr/sbin:/usr/bin"]},
    "rootfs":{"type":"layers","diff_ids":["sha256:%s","sha256:%s"]}}' "$(dpkg --print-architecture)" "$entrypoint" \
    $(sha256sum "$archive/base.tar" "$archive/$name.tar" | cut -d' ' -f1) >"$archive/$name.json"
  printf '{"Config":"%s.json","RepoTags":["%s"],"Layers":["base.tar","%s.tar"]}\n' "$name" "$(named "$name")" "$name" >>"$archive/entries"
}
pack any pause "$work/base/usr/bin/catatonit" '["catatonit","-P"]'
pack any kube-proxy "$work/conda/bin/kube-proxy" null
pack any coredns "$work/conda/bin/coredns" '["coredns"]'
pack control-plane etcd "$work/etcd/usr/bin/etcd" null
for name in kube-{apiserver,controller-manager,scheduler}; do
  pack control-plane "$name" "$work/conda/bin/$name" null
done

echo "assembling the node"
cp -r node/. "$node"
mkdir -p "$node/kind/images" "$node/etc/kubernetes/manifests" "$node/etc/cni/net.d"
for archive in "$work"/archives/*; do
  echo "[$(paste -sd, "$archive/entries")]" >"$archive/manifest.json"
  (cd "$archive" && tar -cf "$node/kind/images/${archive##*/}.tar" -- *.tar *.json)
done
cp "$work"/conda/bin/{kubeadm,kubelet,kubectl} "$node/usr/bin"
ln -sf xtables-nft-multi "$node/usr/sbin/iptables"
echo "$version" >"$node/kind/version"
sed -i "s|@PAUSE_IMAGE@|$(named pause)|" "$node/etc/containerd/config.toml"
chroot "$node" systemctl --quiet enable containerd kubelet import-images pod-network
# A getty would take the terminal, on which kind waits for systemd's last line.
chroot "$node" systemctl --quiet mask getty.target getty@.service console-getty.service
# The node is privileged, so these would act on the host's kernel and consoles.
chroot "$node" systemctl --quiet mask systemd-{binfmt,sysctl,logind}.service

tar -C "$node" -cf "$output" .
echo "assembled a node with Kubernetes $version"
