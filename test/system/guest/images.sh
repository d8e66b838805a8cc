# Builds what the Docker guest boots from, once for each content, outside the checkout. Sourced by with-docker.

# The guest has no network, so the Dockerfile's base holds already what its apt-get and npm would fetch.
BASE_PACKAGES=chromium-headless-shell,iproute2,iptables,tcpdump
GUEST_PACKAGES=docker.io,docker-cli,docker-buildx,docker-compose,git,iproute2,iptables,kmod,libatomic1,mount

digest() { sha256sum | cut -c1-12; }

# cached FILE COMMAND…: unless FILE exists, has COMMAND fill a scratch folder and write FILE, and drops older versions.
cached() {
  local file=$1
  shift
  [ -e "$file" ] && return
  echo "Building $file" >&2
  rm -rf --one-file-system "${file%-*}"-*
  mkdir "$file.scratch"
  "$@" "$file.scratch/root" "$file.scratch/output" >&2
  mv "$file.scratch/output" "$file"
  rm -rf --one-file-system "$file.scratch"
}

bootstrap() {
  local suite=$1 packages=$2 root=$3
  mmdebstrap --quiet --variant=apt --include="$packages" --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' "$suite" "$root"
  install "$node" "$root/usr/local/bin/node"
}

build_disk() {
  local root=$1 output=$2
  bootstrap trixie "$GUEST_PACKAGES" "$root"
  mkdir -p "$root/usr/lib/modules"
  cp -a /usr/lib/uml/modules/. "$root/usr/lib/modules"
  # The guest's kernel has no nftables for IPv4.
  chroot "$root" update-alternatives --quiet --set iptables /usr/sbin/iptables-legacy
  echo '127.0.0.1 localhost' >"$root/etc/hosts"
  install "$here/docker-init" "$root/init"
  mke2fs -q -t ext4 -d "$root" "$output" 16G
}

build_system_layer() {
  local root=$1 output=$2
  bootstrap bookworm "$BASE_PACKAGES" "$root"
  mkdir -p "$root/usr/local/lib/node_modules"
  cp -a "$(dirname "$node")/../lib/node_modules/npm" "$root/usr/local/lib/node_modules"
  ln -s ../lib/node_modules/npm/bin/npm-cli.js "$root/usr/local/bin/npm"
  chroot "$root" useradd --create-home --uid 1000 node
  rm -f "$root/etc/apt/sources.list" "$root"/etc/apt/sources.list.d/*
  # The guest imports slowly, so what only a GPU or a person would read is left out.
  tar -C "$root" --exclude={'./dev/*',./usr/share/man,dri,'libLLVM*','libz3*','libVkLayer*'} -cf "$output" .
}

build_modules_layer() {
  local root=$1 output=$2
  mkdir "$root"
  cp "$repository"/package{,-lock}.json "$root"
  npm ci --prefix "$root" --omit=dev --ignore-scripts --no-audit --no-fund
  tar -C "$root" -cf "$output" node_modules
}

build_images() {
  local recipe
  node=$(node -p process.execPath)
  recipe=$({ cat "$here/images.sh" && "$node" --version; } | digest)
  disk=$cache/disk-$({ echo "$recipe" /usr/lib/uml/modules/* && cat "$here/docker-init"; } | digest).img
  system_layer=$cache/system-$recipe.tar
  modules_layer=$cache/modules-$({ echo "$recipe" && cat "$repository/package-lock.json"; } | digest).tar
  cached "$disk" build_disk &
  cached "$system_layer" build_system_layer
  cached "$modules_layer" build_modules_layer
  wait $!
}
