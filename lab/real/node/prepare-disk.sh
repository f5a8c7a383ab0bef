#!/bin/bash
# Unpacks a blank Debian 13 machine. It runs as the root of that node's user namespace.
# Usage: prepare-disk.sh DISK NAME N
set -euo pipefail
name=$2 number=$3
here=$(dirname "$0")
cd "$1"

tar -xpf "$here/../base/system.tar" --numeric-owner --exclude='./dev/*'
echo "$name" >etc/hostname
printf '127.0.0.1 localhost\n10.77.0.%s %s\n' "$number" "$name" >etc/hosts
rm -f etc/resolv.conf
echo 'nameserver 10.77.0.2' >etc/resolv.conf
echo 'deb [trusted=yes] http://10.77.0.2:8080/apt ./' >etc/apt/sources.list

# Up to v2.28 Kubespray asks for this package, which Debian 13 dropped and containerd never needs.
printf '%s\n' 'Package: software-properties-common' 'Status: install ok installed' 'Version: 0' \
  'Architecture: all' 'Maintainer: none' 'Description: empty' '' >>var/lib/dpkg/status

chroot . useradd --create-home --shell /bin/bash --password '*' deploy
echo 'deploy ALL=(ALL) NOPASSWD: ALL' >etc/sudoers.d/deploy
for home in root home/deploy; do
  install -D -m 644 "$here/../key.pub" "$home/.ssh/authorized_keys"
done

# These need privileges that a node lacks, or would take time from a run.
for unit in {tmp,sys-kernel-{config,debug,tracing},dev-hugepages}.mount \
  {apt-daily,apt-daily-upgrade,fstrim,e2scrub_all,xfs_scrub_all}.timer \
  {console-getty,getty-static,e2scrub_reap}.service; do
  ln -sf /dev/null "etc/systemd/system/$unit"
done

# Dozens of Go programs share the processors, and their idle threads would spin. Pods get the same.
mkdir -p etc/systemd/system.conf.d
printf '[Manager]\nDefaultEnvironment=GOMAXPROCS=1\n' >etc/systemd/system.conf.d/lab.conf

install "$here/runc-without-limits" usr/local/sbin
ln -s /opt/cni/bin usr/lib/cni
mkdir -p etc/cni/net.d
cat >etc/cni/net.d/10-lab.conflist <<JSON
{"cniVersion": "1.0.0", "name": "lab", "plugins": [{
  "type": "bridge", "bridge": "cni0", "isDefaultGateway": true,
  "ipam": {"type": "host-local", "subnet": "10.233.$((64 + number)).0/24"}}]}
JSON
