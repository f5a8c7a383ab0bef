import { source } from './text';

export const INVENTORY_FILES = source`
# The inventory. Its checksum is that of what sha256sum prints for its files, sorted by path.

# The hosts file may go by another name here than in the plan, and an -e file may lie elsewhere.
on_disk() {
  if [ "$1" = "$folder" ] && [ "$2" = "$first_hosts_file" ]; then say "$given_inventory"
  elif [ "$1" != "$folder" ] || ! outside_path "$2"; then say "$1/$2"; fi
}

# What Ansible loads. A folder that hides a file of its name counts as an empty .keep.
variable_files() {
  (cd "$1" && find -L group_vars host_vars -name '.*' -prune -o -type f -print -o -type d -exec printf '%s/.\n' {} + 2>/dev/null) |
    awk -F / 'NF > 1 && $2 != "." {
      entry = $1 "/" $2; entries[entry]; loads = $2 !~ /~$/
      for (i = 3; i <= NF; i++) if ($i ~ /^[.]|~$/ || ($i ~ /[.]/ && (i < NF || $i !~ /[.](ya?ml|json)$/))) loads = 0
      if (loads) { loaded[entry]; print }
    } END {
      for (entry in entries) if (!(entry in loaded) && ((entry ".yml") in loaded || (entry ".yaml") in loaded || (entry ".json") in loaded))
        print entry "/.keep"
    }'
}

files_of() { { say "$2"; variable_files "$1"; extra_vars_files; } | LC_ALL=C sort -u; }

checksum_of() {
  files_of "$1" "$2" | while IFS= read -r path; do
    case $path in */.keep) file=/dev/null ;; group_vars/* | host_vars/*) file=$1/$path ;; *) file=$(on_disk "$1" "$path") ;; esac
    [ -f "$file" ] || file=/dev/null
    sum=$(sha256sum <"$file")
    say "\${sum%% *}  $path"
  done | sha256sum | sed 's/^/sha256:/; s/ .*//'
}

inventory_is() { [ "$(checksum_of "$folder" "$1")" = "$2" ]; }

refuse_inventory() {
  stop "The inventory in $folder is not the one that step $number was planned against." \
    "Restore it, or plan again. Any backups are in $run/backups."
}

# From here on the plan expects this hosts file and this checksum.
inventory_becomes() {
  hosts_file=$1 planned=$2
  QUORATE_INVENTORY=$(on_disk "$folder" "$1")
  export QUORATE_INVENTORY ANSIBLE_INVENTORY="$QUORATE_INVENTORY"
}

back_up() {
  [ ! -e "$run/backups/$1" ] || return 0
  rm -rf "$run/backups/partial"
  files_of "$folder" "$hosts_file" | while IFS= read -r path; do
    copy=$run/backups/partial/$path
    mkdir -p "\${copy%/*}"
    case $path in */.keep) : >"$copy" ;; *) cp "$(on_disk "$folder" "$path")" "$copy" ;; esac
  done
  mv "$run/backups/partial" "$run/backups/$1"
}

# An edit is made on a copy, and reaches the inventory only if the copy's checksum is right.
edit_begins() {
  before=$run/backups/before-step-$number
  if inventory_is "$hosts_file" "$planned"; then back_up start; back_up "before-step-$number"; fi
  [ -d "$before" ] || refuse_inventory
  started
  stage
}

stage() {
  rm -rf "$work/staged"
  cp -R "$before" "$work/staged"
  : >"$work/changed"
}

# Until its first edit, a run also takes files that hold the whole edit already, or other comments.
starts_from() {
  [ ! -e "$run/backups/start" ] && ! grep -sq '"checksum":"' "$journal" && inventory_is "$hosts_file" "$1" && as_found=$1
}

rewind_begins() {
  rewound=$2 before=$run/backups/$1 next_hosts_file=$hosts_file next_checksum=$planned
  say "$rewound"
  [ -z "$dry_run" ] || { planned=$as_found; return 1; }
}

bytes() {
  if [ "$1" = before ]; then origin=$before; else origin=$run/backups/start; fi
  tail -c "+$(($3 + 1))" "$origin/$2" | head -c "$4"
}

write() { mkdir -p "$(dirname "$work/staged/$1")"; cat >"$work/staged/$1"; say "$1" >>"$work/changed"; }
remove() { rm -f "$work/staged/$1"; prune "$work/staged" "$1"; say "$1" >>"$work/changed"; }
prune() { case $2 in */*/*) rmdir "$1/\${2%/*}" 2>/dev/null && prune "$1" "\${2%/*}" ;; esac || true; }
same() { if [ -e "$1" ]; then cmp -s "$1" "$2"; else [ ! -e "$2" ]; fi; }

# A rename replaces the file whole. A link stays a link, and the mode is kept.
put_in_place() {
  target=$(on_disk "$folder" "$1")
  if [ ! -e "$work/staged/$1" ]; then rm -f "$target"; prune "$folder" "$1"; return; fi
  [ ! -L "$target" ] || target=$(readlink -f "$target")
  new=\${target%/*}/.\${target##*/}.quorate-new
  mkdir -p "\${target%/*}"
  if [ -e "$target" ]; then cp -p "$target" "$new"; else (umask "$new_file_umask" && : >"$new"); fi
  cat "$work/staged/$1" >"$new"
  mv "$new" "$target"
}

edit_ends() {
  [ "$(checksum_of "$work/staged" "$next_hosts_file")" = "$next_checksum" ] ||
    stop "Step $number: the edit does not give the planned checksum, so it was not made."
  while IFS= read -r changed; do
    target=$(on_disk "$folder" "$changed")
    same "$target" "$before/$changed" || same "$target" "$work/staged/$changed" || refuse_inventory
  done <"$work/changed"
  while IFS= read -r changed; do put_in_place "$changed"; done <"$work/changed"
  inventory_is "$next_hosts_file" "$next_checksum" || refuse_inventory
}

edit_by_hand() {
  inventory_is "$hosts_file" "$planned" || refuse_inventory
  back_up start
  back_up "before-step-$number"
  started
  say "  The bundle lacks a secret that this edit writes. Make the edit in diffs/step-$number.patch yourself."
  until choose 'Is the edit made?' 'done' && inventory_is "$next_hosts_file" "$next_checksum"; do
    say '  The files are not yet as planned, byte for byte.'
  done
}

# False where the edit is already made.
edit_gives() {
  next_hosts_file=$1 next_checksum=$2
  ! inventory_is "$1" "$2"
}

edited() {
  record step-finished "\"checksum\":\"$next_checksum\""
  settle 'PASS The inventory is the one planned.'
}
`;
