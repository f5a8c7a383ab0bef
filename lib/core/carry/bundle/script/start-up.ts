import { source } from './text';

export const OPTIONS = source`
usage() {
  cat <<'END'
Usage: sh run.sh --kubespray-dir DIR --inventory HOSTS_FILE [options]

  --public-key FILE            the dashboard's public key, as your site holds it
  --allow-unapproved           run a draft, or a bundle whose signature is unchecked
  --allow-modified-kubespray   accept playbooks and roles that differ from the tag
  --outside-window REASON      start outside the plan's window
  --dry-run                    pass the same gates, print what would run, and change nothing
  --check-wait SECONDS         repeat a check this long after a change (default: 300)
  --override STEP --reason TEXT
                               go past the failed step
Passed to Ansible:
  --user NAME, --private-key FILE, --vault-id LABEL@FILE,
  --ask-pass, --ask-become-pass, --ask-vault-pass,
  --connection-password-file FILE, --become-password-file FILE, --vault-password-file FILE
END
}

say() { printf '%s\n' "$@"; }
stop() { say "$@" >&2; exit 1; }
unusable() { say "error: $1" >&2; exit 2; }

# Everything runs in the Kubespray checkout, so a relative path would lead elsewhere.
absolute() {
  [ -r "$1" ] || unusable "$1 cannot be read"
  case $1 in /*) path=$1 ;; *) path=$PWD/$1 ;; esac
}

# The plan's commands hold the profile's own options, and a container sees none of this machine's files.
refuse_clash() {
  case $1 in
    -u | --user) [ -z "$profile_user" ] || unusable "the plan's profile sets the user, so leave out $1" ;;
    --private-key) [ -z "$profile_key" ] || unusable "the plan's profile sets the key, so leave out $1" ;;
  esac
  case $via$1 in
    container--private-key | container--*-password-file | container--vault-id)
      unusable "the container cannot read the file of $1. Name it in the profile, or have the password asked" ;;
  esac
}

read_value() {
  refuse_clash "$1"
  case $1 in
    --kubespray-dir) absolute "$2"; checkout=$path ;;
    --inventory) absolute "$2"; given_inventory=$path ;;
    --public-key) public_key=$2 ;;
    --outside-window) outside_window=$2 ;;
    --check-wait) check_wait=$2 ;;
    --override) override=$2 ;;
    --reason) reason=$2 ;;
    -u | --user) export ANSIBLE_REMOTE_USER="$2" ;;
    --private-key) absolute "$2"; export ANSIBLE_PRIVATE_KEY_FILE="$path" ;;
    --connection-password-file) absolute "$2"; export ANSIBLE_CONNECTION_PASSWORD_FILE="$path" ;;
    --become-password-file) absolute "$2"; export ANSIBLE_BECOME_PASSWORD_FILE="$path" ;;
    --vault-password-file) absolute "$2"; export ANSIBLE_VAULT_PASSWORD_FILE="$path" ;;
    --vault-id)
      absolute "\${2#*@}"
      vault_ids=\${vault_ids:+$vault_ids,}\${2%"\${2#*@}"}$path
      export ANSIBLE_VAULT_IDENTITY_LIST="$vault_ids" ;;
    *) unusable "there is no option $1 (add --help to see them)" ;;
  esac
}

read_options() {
  checkout='' given_inventory='' public_key=\${QUORATE_PUBLIC_KEY:-} outside_window='' check_wait=300
  override='' reason='' vault_ids='' passwords='' dry_run='' allow_unapproved='' allow_modified=''
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) usage; exit 0 ;;
      --dry-run) dry_run=1 ;;
      --allow-unapproved) allow_unapproved=1 ;;
      --allow-modified-kubespray) allow_modified=1 ;;
      -k | --ask-pass) passwords="$passwords CONNECTION" ;;
      -K | --ask-become-pass) passwords="$passwords BECOME" ;;
      -J | --ask-vault-pass) passwords="$passwords VAULT" ;;
      --*=*) read_value "\${1%%=*}" "\${1#*=}" ;;
      *) [ $# -gt 1 ] || unusable "$1 is no option, or lacks its value"; read_value "$1" "$2"; shift ;;
    esac
    shift
  done
  [ -d "$checkout" ] || unusable '--kubespray-dir must name the folder in which the commands of the plan are run'
  [ -f "$given_inventory" ] || unusable '--inventory must name the hosts file'
  for use in $profile_passwords; do
    case $passwords in *$use*) ;; *) printenv "ANSIBLE_\${use}_PASSWORD_FILE" >/dev/null || passwords="$passwords $use" ;; esac
  done
  case $check_wait in '' | *[!0-9]* | 0?*) unusable '--check-wait takes a whole number' ;; esac
  reason=$(say "$reason" | sed 's/^[[:space:]]*//')
  [ "\${override:+1}" = "\${reason:+1}" ] || unusable '--override and --reason go together'
}

# Ansible would ask at each step. It runs a password file that is executable, so this asks once.
ask_passwords() {
  scripts=$work seen_at=$work
  [ -z "$mounted_at" ] || scripts=$run seen_at=$mounted_at/.quorate/$run_name
  for use in $passwords; do
    [ -t 0 ] || stop "There is no terminal to ask for the $use password. Give it as a file instead."
    printf '%s password: ' "$use"
    stty -echo
    IFS= read -r typed || true
    stty echo
    say ''
    say '#!/bin/sh' "exec printenv QUORATE_\${use}_PASSWORD" >"$scripts/$use.sh"
    chmod 700 "$scripts/$use.sh"
    export "QUORATE_\${use}_PASSWORD=$typed" "ANSIBLE_\${use}_PASSWORD_FILE=$seen_at/$use.sh"
  done
}
`;

export const GATES = source`
# Gates. Each unmet one is listed before the script refuses.

unmet() { say "  - $*" >>"$work/unmet"; }

check_bundle() {
  (cd "$bundle" && sha256sum -c SHA256SUMS) >"$work/output" 2>&1 ||
    unmet "The bundle is not as it was made: $(grep -v ': OK$' "$work/output" | tr '\n' ' ')"
  if [ -z "$is_signed" ]; then
    [ -n "$allow_unapproved" ] || unmet 'This bundle is an unapproved draft. Export an approved one, or pass --allow-unapproved.'
  elif [ -z "$public_key" ]; then
    [ -n "$allow_unapproved" ] || unmet 'The signature is unchecked, and a key inside a bundle proves nothing. Pass --public-key FILE.'
  elif ! openssl pkeyutl -verify -pubin -inkey "$public_key" -rawin \
    -in "$bundle/SHA256SUMS" -sigfile "$bundle/SHA256SUMS.sig" >/dev/null 2>&1; then
    unmet "The signature is not that of $public_key, or openssl is older than 3.0."
  fi
}

check_window() {
  if [ -z "$window" ] || [ -n "$outside_window" ] || [ -e "$journal" ]; then return; fi
  if [ "$(date +%s)" -lt "$window_opens" ] || [ "$(date +%s)" -ge "$window_closes" ]; then
    unmet "The window is $window. --outside-window REASON starts all the same."
  fi
}

check_checkout() {
  if [ -n "$is_fork" ]; then git log -1 --format='%H %h %D'; else sed -n 's/^version:[ "v]*/v/p' galaxy.yml; fi \
    >"$work/output" 2>&1 || true
  lines | mentions "$tag" || unmet "The plan is for Kubespray $tag, but $checkout says: $(lines)"
  if [ -e .git ] && [ -z "$allow_modified" ]; then
    git diff --quiet --end-of-options "$tag" -- roles playbooks library plugins ':(glob)*.yml' 2>/dev/null ||
      case $? in
        1) unmet "The checkout differs from $tag. Pass --allow-modified-kubespray if the changes are yours." ;;
        *) say "warning: git could not compare the checkout with $tag." >&2 ;;
      esac
  fi
}

check_kubespray() {
  case $via in
    checkout) check_checkout ;;
    collection) has_collection || unmet "The plan is for Kubespray $tag alone, but ansible-galaxy says: $(lines)" ;;
  esac
}

is_planned_path() {
  [ -z "$planned_path" ] || [ "$(cd "$(dirname "$planned_path")" 2>/dev/null && pwd -P)/\${planned_path##*/}" = "$(cd "$folder" && pwd -P)/\${given_inventory##*/}" ]
}

check_ansible() {
  [ "$via" != console ] || return 0
  ansible_version </dev/null >"$work/output" 2>&1 || true
  ansible_core_between "$ansible_from" "$ansible_below" || unmet "Ansible does not suit Kubespray $tag: $why."
  [ -z "\${ANSIBLE_RUN_TAGS:-}\${ANSIBLE_SKIP_TAGS:-}" ] ||
    unmet 'ANSIBLE_RUN_TAGS or ANSIBLE_SKIP_TAGS is set, which would change what the playbooks do.'
  [ -n "\${ANSIBLE_CONFIG:-}$mounted_at" ] || [ -z "$(find . -prune -perm -002)" ] ||
    unmet "Anyone can write to $checkout, so Ansible would ignore its ansible.cfg. Run chmod o-w."
}

# Each process that works on the inventory has a file in $locks, which holds its start time.
birth_of() { sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '$1 != "Z" { print $20 }'; }

is_running() {
  if [ -s "$2" ]; then [ "$(birth_of "$1")" = "$(cat "$2")" ]; else kill -0 "$1" 2>/dev/null; fi
}

check_rivals() {
  for lock in "$locks"/*@*; do
    name=\${lock##*/}
    if [ ! -e "$lock" ] || [ "$name" = "$$@$machine" ]; then continue; fi
    if [ "\${name#*@}" != "$machine" ] || is_running "\${name%%@*}" "$lock"; then
      unmet "Process $name is a runner, or an Ansible that one left running. If its machine is gone, delete $lock."
    elif [ -z "$dry_run" ]; then
      rm -f "$lock"
    fi
  done
  ! grep -s '^{"id":' "$journal" | grep -qv '^{"id":"sh-' ||
    unmet 'The runner for Node has worked on this run. Finish with that one.'
}

start_up() {
  bundle=$(cd "$(dirname "$0")" && pwd)
  self=$bundle/$(basename "$0")
  read_options "$@"
  folder=$(dirname "$given_inventory") machine=$(uname -n)
  locks=$folder/.quorate/locks run=$folder/.quorate/$run_name journal=$folder/.quorate/$run_name/journal.jsonl
  work=$(mktemp -d)
  trap 'rm -rf "$work" "$locks/$$@$machine"; [ ! -t 0 ] || stty echo' EXIT
  trap 'stop "Interrupted. The same command resumes the run."' INT TERM HUP
  if [ -z "$dry_run" ]; then
    mkdir -p "$locks" "$run"
    chmod 700 "$run"
    say '*' >"$folder/.quorate/.gitignore"
    birth_of $$ >"$locks/$$@$machine"
  fi
  check_bundle
  cd "$checkout"
  check_window
  check_kubespray
  if is_planned_path; then check_ansible; else unmet "The commands read $planned_path from $checkout, and --inventory names another file."; fi
  check_rivals
  [ ! -e "$work/unmet" ] || stop 'Refused. Nothing was changed.' "$(cat "$work/unmet")"
}
`;
