#!/usr/bin/env bash
# The machines of one run. Node number N has the address 10.77.0.N on a bridge with no way out.
# Usage: nodes.sh VERB RUN [NAME [N | ARGUMENT...]]
# shellcheck source=lab/real/machine/common.sh
source "$(dirname "$0")/common.sh"

verb=$1 run=${2:-} name=${3:-}
shift "$(($# < 3 ? $# : 3))"
home=$LAB/runs/$run
disk=$home/nodes/$name
all_cgroups=$(cgroup_root)/quorate-lab
cgroups=$all_cgroups/$run

# Programs and image layers are replaced, never written in place, so copies can share them.
shared_folders=(usr opt var/lib/containerd/io.containerd.content.v1.content
  var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots)

enter_cgroup() {
  mkdir -p "$cgroups/$1"
  echo "$BASHPID" >"$cgroups/$1/cgroup.procs"
}

remove_cgroup() {
  [ -d "$1" ] || return 0
  echo 1 >"$1/cgroup.kill"
  until grep -q 'populated 0' "$1/cgroup.events"; do sleep 0.1; done
  find "$1" -depth -type d -delete
}

on_hub() {
  nsenter --net --target "$(cat "$home/hub.pid")" "$@"
}

open_network() {
  check_isolation
  mkdir -p "$home/nodes"
  (enter_cgroup hub && exec unshare --net sleep infinity) </dev/null >/dev/null 2>&1 &
  until [ "$(readlink "/proc/$!/ns/net")" != "$(readlink /proc/self/ns/net)" ]; do sleep 0.05; done
  echo $! >"$home/hub.pid"
  on_hub ip link add br0 type bridge
  on_hub ip link set br0 up
}

# copy_disk FROM TO: a reboot would empty /tmp, and with it Kubespray's downloads and fact cache.
copy_disk() {
  local folder excluded=(--exclude='./tmp/*' --exclude='./run/*' --exclude='./var/log/journal/*'
    --exclude='./var/backups/*')
  for folder in "${shared_folders[@]}"; do excluded+=(--exclude="./$folder"); done
  mkdir -p "$2"
  tar -c -C "$1" --sparse --anchored --numeric-owner --warning=no-file-ignored "${excluded[@]}" . |
    tar -xp -C "$2" --numeric-owner
  for folder in "${shared_folders[@]}"; do
    if [ -d "$1/$folder" ]; then cp --archive --link "$1/$folder" "$2/$folder"; fi
  done
}

# A blank disk is unpacked once for each node, by that node's own root.
make_blank() {
  local blank=$LAB/blanks/$name id
  id=$(first_id "$1")
  mkdir -p "$LAB/blanks"
  exec {lock}>"$blank.lock"
  flock "$lock"
  if [ ! -d "$blank" ]; then
    rm -rf --one-file-system "$blank.new"
    install -d -o "$id" -g "$id" "$blank.new"
    (exec_unprivileged "$id" "$tools/node/prepare-disk.sh" "$blank.new" "$name" "$1")
    mv "$blank.new" "$blank"
  fi
  rm -rf --one-file-system "${disk:?}"
  copy_disk "$blank" "$disk"
  tr -d - </proc/sys/kernel/random/uuid >"$disk/etc/machine-id"
}

power_on() {
  local id starter init=
  id=$(first_id "$1")
  mkdir "$cgroups/$name"
  chown "$id:$id" "$cgroups/$name" "$cgroups/$name"/cgroup.{procs,subtree_control,threads}
  (
    enter_cgroup "$name"
    exec_unprivileged "$id" unshare --mount --pid --net --uts --ipc --cgroup --fork --kill-child \
      "$tools/node/init.sh" "$disk" "$name" "$1"
  ) </dev/null >"$home/$name.log" 2>&1 &
  starter=$!
  until init=$(pgrep --parent "$starter" --exact init.sh); do
    kill -0 "$starter" || refuse "$name did not start: $(cat "$home/$name.log")"
    sleep 0.05
  done
  echo "$init" >"$home/$name.pid"
  on_hub ip link add "v$1" type veth peer name eth0 netns "$init"
  on_hub ip link set "v$1" master br0 up
  until [ -e "/proc/$init/root/run/sshd.pid" ] && [ "$(cat "/proc/$init/comm")" = systemd ]; do
    kill -0 "$init" || refuse "$name did not boot: $(cat "$home/$name.log")"
    sleep 0.1
  done
}

power_off() {
  remove_cgroup "$cgroups/$name"
  rm -f "$home/$name.pid"
  # The kernel would free the link only some time after its namespace.
  on_hub ip link delete "v$1" 2>/dev/null || true
}

case $verb in
  check) check_isolation ;;
  open) open_network ;;
  blank) make_blank "$1" ;;
  on) power_on "$1" ;;
  off) power_off "$1" ;;
  save) copy_disk "$disk" "$1/$name" ;;
  restore) copy_disk "$1/$name" "$disk" ;;
  cgroup) echo "$cgroups" ;;
  inside)
    exec nsenter --target "$(cat "$home/$name.pid")" --all --root --wd \
      env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin "$@"
    ;;
  # A program of the machine's, with the node's network and no other.
  beside)
    enter_cgroup beside
    exec nsenter --net --target "$(cat "$home/$name.pid")" "$@"
    ;;
  # With no run named, it ends them all. It needs nothing that a crash could have lost.
  down)
    remove_cgroup "$cgroups"
    rm -rf --one-file-system "$home"
    ;;
  *) refuse "unknown verb $verb" ;;
esac
