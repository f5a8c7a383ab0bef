#!/usr/bin/env bash
# Builds what every cluster needs into $LAB/tools, from Debian 13 and conda-forge.
# Usage: build.sh KUBERNETES_VERSION...   What is there already is kept.
# shellcheck source=lab/real/machine/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=lab/real/machine/images.sh
source "$(dirname "$0")/images.sh"

unpacked=$tools/debian
files=$tools/served/files
etcd_version=3.5.16

# Every package that Kubespray would install, since a node can fetch none.
node_packages=(systemd systemd-sysv dbus openssh-server openssh-client sudo python3 python3-apt
  apparmor apt-transport-https bash-completion conntrack curl e2fsprogs ebtables gnupg iproute2
  ipset iptables iputils-ping ipvsadm libseccomp2 nftables openssl rsync socat tar unzip xfsprogs
  procps kmod ca-certificates git jq less patch)

# download SUITE PACKAGE...: with apt settings of its own, so that the machine's stay as they are.
download() {
  local suite=$1 apt=$tools/apt
  shift
  mkdir -p "$apt"/{lists/partial,cache/archives/partial,none} "$tools/debs"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
    >"$apt/sources.list"
  local options=(-q -o "Dir::Etc::sourcelist=$apt/sources.list" -o "Dir::Etc::sourceparts=$apt/none"
    -o "Dir::State::lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o Dir::State::status=/dev/null
    -o APT::Sandbox::User=root)
  apt-get "${options[@]}" update
  (cd "$tools/debs" && apt-get "${options[@]}" download "$@")
}

unpack_debian() {
  local package
  download trixie containerd runc containernetworking-plugins etcd-server etcd-client \
    docker-registry nginx libnginx-mod-stream ansible
  download sid python3-mitogen ansible-mitogen
  mkdir -p "$unpacked"
  for package in "$tools"/debs/*.deb; do
    if [[ $package == */ansible_* ]]; then
      dpkg-deb --fsys-tarfile "$package" | tar -x -C "$unpacked" --wildcards \
        '*/ansible_collections/'{ansible/{posix,utils,netcommon},community/{general,crypto},kubernetes/core}'/*'
    else
      dpkg-deb --extract "$package" "$unpacked"
    fi
  done
}

build_base_system() {
  local folder=$tools/base IFS=,
  install -d -o 1000000 -g 1000000 "$folder"
  (
    export TMPDIR=$folder HOME=$folder
    exec_unprivileged 1000000 unshare --mount --pid --fork --mount-proc \
      mmdebstrap --mode=root --variant=apt --include="${node_packages[*]}" --skip=output/dev \
      --dpkgopt='path-exclude=/usr/share/'{doc,man,locale}'/*' --dpkgopt=force-unsafe-io \
      trixie "$folder/system.tar" "deb $mirror trixie main"
  )
}

conda() {
  local folder=$tools/$1
  shift
  micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@"
}

# Laid out as upstream's archives are. They are not compressed, which would cost each node time.
pack_files() {
  local stage
  stage=$(mktemp -d)
  mkdir -p "$files/apt" "$stage/bin" "$stage/etcd-v$etcd_version-linux-amd64"
  : >"$files/apt/Packages"
  cp "$unpacked"/usr/bin/{containerd,containerd-shim-runc-v2,ctr} "$stage/bin"
  cp "$unpacked"/usr/bin/{etcd,etcdctl,etcdutl} "$stage"/etcd-v*/
  install "$recipe/node/crictl" "$stage/crictl"
  install "$recipe/node/crictl" "$stage/nerdctl"
  cp "$unpacked/usr/bin/runc" "$files/runc"
  tar -cf "$files/containerd" -C "$stage" bin
  tar -cf "$files/etcd" -C "$stage" "etcd-v$etcd_version-linux-amd64"
  tar -cf "$files/crictl" -C "$stage" crictl
  tar -cf "$files/nerdctl" -C "$stage" nerdctl
  tar -cf "$files/cni" -C "$unpacked/usr/lib/cni" bridge host-local loopback portmap
  rm -r "$stage"
}

add_kubernetes() {
  local programs=$tools/kubernetes-$1/bin
  conda "kubernetes-$1" kubernetes-{server,client,node}="$1"
  mkdir -p "$files/$1"
  cp "$programs"/{kubelet,kubeadm,kubectl} "$files/$1"
  build_kubernetes_images "$programs" "v$1"
}

# once NAME COMMAND...
once() {
  local mark=$tools/built/$1
  shift
  [ -e "$mark" ] || "$@"
  touch "$mark"
}

check_isolation
for program in apt-get micromamba; do
  command -v "$program" >/dev/null || refuse "building needs $program."
done
mkdir -p "$tools/built"
once lists apt-get update -q
once programs apt-get install -qy --no-install-recommends mmdebstrap debian-archive-keyring \
  gcc libc6-dev jq
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' | grep '/debian/$' | sed -n 1p)

once key ssh-keygen -q -t ed25519 -N '' -C lab -f "$tools/key"
once debian unpack_debian
once base build_base_system
once ansible conda ansible python=3.12 ansible-core=2.17 netaddr jmespath cryptography \
  distlib
once coredns conda coredns coredns
once files pack_files
once images build_common_images "v$etcd_version"
for version in "$@"; do once "kubernetes-$version" add_kubernetes "$version"; done

# A node's root is nobody on the machine, and may not be able to read the checkout.
cp -r --update --remove-destination "$recipe/node" "$tools"
cp --update "$(command -v node)" "$tools/node/node"
chmod -R a+rX "$tools"/{node,served,debian,ansible,base}
