// The steps that prepare the operating system.
import { source } from '../script/text';

export const SYSTEM = source`
fit() {
  open_copy
  make_copy_own
  [ -d "$root/run/systemd/system" ] || fail 'this machine does not run systemd'
  memory=$(awk '/^MemTotal/ { print int($2 / 1024) }' "$root/proc/meminfo")
  [ "$memory" -ge "$1" ] || fail "this machine has $memory MB of memory, and needs $1"
  if [ -e "$root/var/lib/kubelet/config.yaml" ] || [ -e "$root$config/kubelet.conf" ]; then
    [ "$(cat "$state/host" 2>/dev/null)" = "$host" ] || fail 'this machine has been a Node before. Reimage it'
  fi
  has curl || install_packages curl
}

begin_changes() {
  mkdir -p "$state"
  say "$host" >"$state/host"
}

packages() {
  wanted=''
  for name; do
    if grep -qxF "$name" "$like_folder/packages" && ! is_installed "$name"; then wanted="$wanted $name"; fi
  done
  # shellcheck disable=SC2086
  [ -z "$wanted" ] || install_packages $wanted
}

set_hostname() {
  [ "$(uname -n)" != "$host" ] || return 0
  hostnamectl set-hostname "$host"
  changed 'the host name'
}

with_line() { awk -v line="$1" '{ print } $0 == line { found = 1 } END { if (!found) print line }'; }

# system OWNER GROUP
system() {
  if ! id "$1" >/dev/null 2>&1; then
    groupadd -f -r "$2"
    useradd -r -M -g "$2" -s /sbin/nologin -c 'Kubernetes user' "$1"
    changed "added the user $1"
  fi
  selinux=$(fact selinux)
  if [ -n "$selinux" ] && [ -e "$root/etc/selinux/config" ]; then
    rewrite /etc/selinux/config sed "s/^SELINUX=.*/SELINUX=$selinux/"
    if [ "$selinux" != enforcing ] && [ "$(getenforce)" = Enforcing ]; then setenforce 0; changed SELinux; fi
  fi
  # Some releases write the inventory's hosts, and the balancer's name, into /etc/hosts.
  balancer=$(fact server | sed 's|.*//||; s|:[0-9]*$||')
  awk -v name="$balancer" '/^# Ansible inventory hosts/ { inside = /BEGIN/; next }
    inside || ($2 == name && name != "localhost")' "$like_folder/files/etc/hosts" >"$work/hosts"
  while IFS= read -r line; do rewrite /etc/hosts with_line "$line"; done <"$work/hosts"
}

swap_off() {
  [ ! -e "$root/etc/fstab" ] || rewrite /etc/fstab awk '/^[ \t]*#/ || $3 != "swap"'
  if [ "$(readlink "$root/etc/systemd/system/swap.target")" != /dev/null ]; then
    systemctl mask --quiet swap.target
    changed 'masked swap.target'
  fi
  if grep -qs '^/' "$root/proc/swaps"; then swapoff -a; changed 'turned swap off'; fi
}

# module NAME PARAMETERS FILE [optional]
module() {
  if [ -n "\${4:-}" ] && ! modinfo "$1" >/dev/null 2>&1; then return 0; fi
  if [ ! -d "$root/sys/module/$1" ] && ! grep -qs "/$1.ko" "$root/lib/modules/$(uname -r)/modules.builtin"; then
    modprobe "$1" \${2:+"$2"} || fail "the kernel has no module $1"
    changed "loaded $1"
  fi
  [ -z "$3" ] || rewrite "$3" with_line "$1"
}

with_setting() {
  awk -v name="$1" -v value="$2" '{ key = $0; sub(/[ \t]*=.*/, "", key) }
    key == name { $0 = name "=" value; found = 1 } { print } END { if (!found) print name "=" value }'
}

# setting FILE NAME VALUE [optional]
setting() {
  key=$root/proc/sys/$(say "$2" | tr . /)
  if [ ! -e "$key" ]; then
    [ -n "\${4:-}" ] || fail "the kernel has no setting $2"
    return 0
  fi
  rewrite "$1" with_setting "$2" "$3"
  [ "$(tr -s '\t' ' ' <"$key")" != "$3" ] || return 0
  say "$3" >"$key" || fail "the kernel refuses $2=$3"
  changed "$2"
}

folder() {
  [ ! -d "$root$1" ] || return 0
  install -d -m 755 -o "$2" "$root$1"
  changed "$1"
}

link() {
  [ ! -e "$root$1" ] || return 0
  ln -s "$root$2" "$root$1"
  changed "$1"
}

enabled() {
  if [ -e "$state/restart-$1" ]; then systemctl daemon-reload; fi
  systemctl is-enabled --quiet "$1" || { systemctl enable --quiet "$1"; changed "enabled $1"; }
}

# The system's own services are left off if they are off.
service() {
  case $1 in
    kubelet | containerd)
      enabled "$1"
      systemctl is-active --quiet "$1" || : >"$state/restart-$1"
      how=restart ;;
    *) how=try-reload-or-restart ;;
  esac
  [ -e "$state/restart-$1" ] || return 0
  if [ "$how" = restart ] || systemctl is-active --quiet "$1"; then
    systemctl "$how" "$1" || fail "$1 did not start. Read journalctl -u $1"
    changed "restarted $1"
  fi
  rm "$state/restart-$1"
}
`;
