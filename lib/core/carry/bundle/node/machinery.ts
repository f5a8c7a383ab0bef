// What every node step uses, and the run of one job. $root is empty on a real machine.
import { MASK } from '../../../inventory';
import { AT_THE_NODE } from '../../../model';
import { source } from '../script/text';

export const HELPERS = source`
say() { printf '%s\n' "$@"; }
fail() { say "error: $*"; : >"$work/explained"; exit 1; }
changed() { grep -qxF "$*" "$work/changes" || { say "  changed: $*"; say "$*" >>"$work/changes"; }; }
begin() { say "[$1]"; readers=''; }
has() { command -v "$1" >/dev/null; }
sum_of() { [ ! -f "$1" ] || sha256sum <"$1" | cut -d ' ' -f 1; }
fact() { sed -n "s/^$1 //p" "$like_folder/facts"; }
mark_restarts() { for unit in $readers; do : >"$state/restart-$unit"; done; }

this_system() {
  # shellcheck disable=SC1091
  (. "$root/etc/os-release" && version=\${VERSION_ID:-} && say "$ID \${version%%.*} $(uname -m)")
}

is_installed() {
  if has dpkg-query; then
    [ "$(dpkg-query -W -f '\${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
  else
    rpm -q --quiet "$1"
  fi
}

install_packages() {
  if has apt-get; then
    apt-get -q update && DEBIAN_FRONTEND=noninteractive apt-get -qy install "$@"
  elif has zypper; then zypper -n install "$@"
  elif has dnf; then dnf -y install "$@"
  else yum -y install "$@"
  fi </dev/null || fail "the system's repositories did not give: $*"
  changed "installed $*"
}

# put FILE PATH. The restart is noted first, so that an interruption cannot lose it.
put() {
  [ "$(sum_of "$1")" != "$(sum_of "$root$2")" ] || return 0
  mark_restarts
  mkdir -p "$root\${2%/*}"
  cp -p "$1" "$root\${2%/*}/.quorate-new"
  mv -f "$root\${2%/*}/.quorate-new" "$root$2"
  changed "$2"
}

# rewrite PATH FILTER...: in place, as the file may be a link or a mount.
rewrite() {
  target=$1
  shift
  { [ ! -e "$root$target" ] || cat "$root$target"; } | "$@" >"$work/rewritten"
  [ "$(sum_of "$work/rewritten")" != "$(sum_of "$root$target")" ] || return 0
  mark_restarts
  mkdir -p "$root\${target%/*}"
  cat "$work/rewritten" >"$root$target"
  changed "$target"
}

# At the wrong console, a job must do nothing.
check_machine() {
  has_address() { ip -o addr | grep -qF " $1/"; }
  short() { say "\${1%%.*}" | tr '[:upper:]' '[:lower:]'; }
  if [ -n "$node_ip" ]; then
    has_address "$node_ip" || fail "this is not $host: no interface has the address $node_ip"
  elif ! has_address "$ssh_host" && [ "$(short "$(uname -n)")" != "$(short "$host")" ]; then
    fail "this is not $host: it is named $(uname -n), and has no address $ssh_host"
  fi
  [ ! -e "$root$config/manifests/kube-apiserver.yaml" ] && [ ! -e "$root/etc/etcd.env" ] ||
    fail 'this machine is a control plane or an etcd member'
}
`;

export const RUN = source`
record() {
  [ -n "$step" ] || return 0
  count=$((count + 1))
  say "{\"id\":\"node-$sitting-$count\",\"at\":\"$(date -u +%Y-%m-%dT%H:%M:%SZ)\",\"type\":\"$1\",\"step\":$step\${2:+,$2}}" >>"$journal"
}

open_journal() {
  journal=$root${AT_THE_NODE.journalOf('$host')} count=0
  sitting=$(od -An -N8 -tx1 /dev/urandom | tr -d ' ')
  header="{\"journal\":\"quorate-run\",\"formatVersion\":1,\"digest\":\"$digest\"}"
  [ -n "$step" ] || return 0
  if [ -s "$journal" ] && [ "$(head -n 1 "$journal")" != "$header" ]; then mv "$journal" "$journal.$sitting"; fi
  # A crash may have torn the last line.
  if [ -s "$journal" ] && [ -n "$(tail -c 1 "$journal")" ]; then sed -i '$d' "$journal"; fi
  [ -s "$journal" ] || say "$header" >"$journal"
}

carry_out() {
  say "Plan $digest"
  check_machine
  "$job"
  say "Changes: $(grep -c '' "$work/changes" || true). \${step:+The journal is \${journal#"$root"}.}"
  case $verb in
    copy) say "The copy is ${AT_THE_NODE.copyOf('$host')}" ;;
    join) say "$host has joined" ;;
    leave) say "$host is wiped" ;;
  esac
}

wind_up() {
  status=$?
  rm -f "$login"
  [ "$status" = 0 ] || [ -e "$work/explained" ] || say "error: it stopped, with exit status $status"
  say "$status" >"$work/status"
}

main() {
  bundle=$(cd "$(dirname "$0")" && pwd) root=\${QUORATE_NODE_ROOT:-}
  PATH=$PATH:$root/usr/sbin:$root/sbin
  export LC_ALL=C
  umask 022
  verb=\${1:-} host=\${2:-} readers=''
  choose_job "$*" || { say "Usage, as root: sh ${AT_THE_NODE.script} WORDS. This plan has:"; list_jobs; exit 2; } >&2
  [ -n "$root" ] || [ "$(id -u)" = 0 ] || { say 'error: run it as root' >&2; exit 2; }
  state=$root/var/lib/quorate login=$root/run/quorate-join.conf
  work=$(mktemp -d "$root/var/tmp/quorate.XXXXXX")
  like_folder=$work/like
  trap 'rm -rf "$work" "$login"; [ ! -t 0 ] || stty echo' EXIT
  trap 'say "error: interrupted. The same command resumes."; exit 1' INT TERM HUP
  : >"$work/changes"
  open_journal
  record step-started
  (trap wind_up EXIT; carry_out) 2>&1 | tee "$work/output"
  status=$(cat "$work/status" 2>/dev/null || say 1)
  output=$(tail -n 2000 "$work/output" | sed -E 's/[a-z0-9]{6}[.][a-z0-9]{16}/${MASK}/g' | base64 | tr -d '\n')
  record step-finished "\"exitCode\":$status,\"outputBase64\":\"$output\""
  exit "$status"
}
`;
