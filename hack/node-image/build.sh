#!/usr/bin/env bash
# Usage: build.sh [--if-cached] IMAGE
# Builds a kind node image, for machines that can pull none. It goes to the engine that KIND_EXPERIMENTAL_PROVIDER
# names, or else to each that answers. Its file system is cached, so that a second engine gets it without a network.
set -euo pipefail
cd "$(dirname "$0")"

if_cached=false
if [[ ${1:-} == --if-cached ]]; then
  if_cached=true
  shift
fi
image=${1:?usage: build.sh [--if-cached] IMAGE}

recipe=$(find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -d' ' -f1)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/bmclab/node-image
archive=$cache/$recipe.tar
if $if_cached && [[ ! -e $archive ]]; then
  exit
fi

assemble() {
  rm -rf "$cache"
  mkdir -p "$cache"
  ./assemble.sh "$archive.partial"
  mv "$archive.partial" "$archive"
}

engines=()
for engine in ${KIND_EXPERIMENTAL_PROVIDER:-docker podman}; do
  if "$engine" version >/dev/null 2>&1; then
    engines+=("$engine")
  fi
done
if ((${#engines[@]} == 0)); then
  echo "the node image needs an engine, and ${KIND_EXPERIMENTAL_PROVIDER:-docker or podman} does not answer" >&2
  exit 1
fi

for engine in "${engines[@]}"; do
  if [[ $("$engine" image inspect --format '{{index .Config.Labels "dev.bmclab.recipe"}}' "$image" 2>/dev/null) == "$recipe" ]]; then
    echo "$image is up to date in $engine"
    continue
  fi
  [[ -e $archive ]] || assemble
  "$engine" import --change 'ENTRYPOINT ["/usr/local/bin/boot-node"]' --change 'STOPSIGNAL 37' \
    --change 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' --change "LABEL dev.bmclab.recipe=$recipe" - "$image" <"$archive" >/dev/null
  echo "built $image in $engine"
done
