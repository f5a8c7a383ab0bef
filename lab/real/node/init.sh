#!/bin/bash
# The first process of a node, already in its own user, mount, pid, network and cgroup namespaces.
# Usage: init.sh DISK NAME N
set -euo pipefail
disk=$1 name=$2 number=$3
tools=$(dirname "$(dirname "$0")")

if grep -qE '^ *0 +0 ' /proc/self/uid_map; then
  echo 'A node never runs as the root of the machine.' >&2
  exit 1
fi

# Idle Go programs wake for thousands of short timers. With this slack, a third as often.
echo 3000000 >/proc/self/timerslack_ns

hostname "$name"
mount --rbind "$disk" "$disk"
cd "$disk"
mkdir -p dev .machine
mount -t proc proc proc
mount -t sysfs sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t tmpfs -o mode=755 tmpfs dev
mkdir dev/{pts,shm,mqueue}
for device in null zero full random urandom tty; do
  touch "dev/$device"
  mount --bind "/dev/$device" "dev/$device"
done
mount -t devpts -o newinstance,ptmxmode=666,mode=620,gid=5 devpts dev/pts
ln -s pts/ptmx dev/ptmx

# v2.31 would raise this machine-wide limit, which the kernel refuses a node. So the node reads a
# file of its own there, and the machine's value stays as it is.
echo 8192 >dev/.inotify-instances
mount --bind dev/.inotify-instances proc/sys/fs/inotify/max_user_instances

# Nodes share the kernel, and with it its boot ID. Each start of a node gets its own.
cat /proc/sys/kernel/random/uuid >dev/.boot-id
mount --bind dev/.boot-id proc/sys/kernel/random/boot_id

# conda's programs work only at the path where they were installed.
if [ "$name" = controller ]; then
  mkdir -p ".$tools"
  mount --bind -o ro "$tools" ".$tools"
fi

until ip link show eth0 >/dev/null 2>&1; do sleep 0.05; done
ip link set lo up
ip link set eth0 address "02:00:00:00:00:$(printf %02x "$number")" up
ip address add "10.77.0.$number/24" dev eth0
if [ "$name" != controller ]; then
  # Ansible looks for a default route. The controller has no way out either.
  ip route add default via 10.77.0.2
  for other in $(seq 11 39); do
    [ "$other" = "$number" ] || echo "route add 10.233.$((64 + other)).0/24 via 10.77.0.$other"
  done | ip -batch -
fi

pivot_root . .machine
cd /
umount --lazy /.machine
mount --make-rshared /
exec env -i container=lab /lib/systemd/systemd
