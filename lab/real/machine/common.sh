# shellcheck shell=bash
# What the lab's scripts share. LAB is the work folder.
set -euo pipefail
: "${LAB:?names the work folder}"
recipe=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$LAB/tools
export recipe tools

refuse() {
  echo "The lab cannot run here: $*" >&2
  exit 2
}

# Node N owns 65,536 ids that no account of the machine has.
first_id() {
  echo $((1000000 + $1 * 65536))
}

# exec_unprivileged FIRST_ID COMMAND...: becomes root of a new user namespace, and nobody outside it.
exec_unprivileged() {
  local first=$1 holder namespace
  shift
  unshare --user sleep 60 &
  holder=$!
  until [ "$(readlink "/proc/$holder/ns/user")" != "$(readlink /proc/self/ns/user)" ]; do
    sleep 0.05
  done
  echo "0 $first 65536" >"/proc/$holder/uid_map"
  echo "0 $first 65536" >"/proc/$holder/gid_map"
  exec {namespace}<"/proc/$holder/ns/user"
  kill "$holder"
  wait "$holder" 2>/dev/null || true
  exec nsenter --user="/proc/self/fd/$namespace" "$@"
}

cgroup_root() {
  findmnt --noheadings --first-only --types cgroup2 --output TARGET
}

# Everything that keeps a node away from the machine. There is no way to run without one of them.
check_isolation() {
  local program
  [ "$(id -u)" = 0 ] || refuse 'only root can give each node a range of ids.'
  [ "$(uname -sm)" = 'Linux x86_64' ] || refuse 'it needs Linux on x86-64.'
  for program in unshare nsenter findmnt ip ssh-keygen; do
    command -v "$program" >/dev/null ||
      refuse "$program is missing. Install util-linux, iproute2 and openssh-client."
  done
  unshare --user --net --pid --mount --fork true 2>/dev/null ||
    refuse 'the kernel does not allow user namespaces, which keep a node from being root.'
  unshare --net sh -c 'ip link add br0 type bridge && ip link add v0 type veth peer name v1' ||
    refuse 'the kernel has no bridge or veth devices for a network with no way out.'
  [ -w "$(cgroup_root)" ] || refuse 'no writable cgroup v2 tree is mounted.'
  printf '5.14\n%s\n' "$(uname -r)" | sort --version-sort --check=quiet ||
    refuse 'stopping a node whole needs cgroup.kill, from Linux 5.14.'
  if getent passwd | awk -F: -v last="$(first_id 64)" '$3 >= 1000000 && $3 < last' | grep -q .; then
    refuse "an account of this machine has an id between 1000000 and $(first_id 64)."
  fi
}
