// Taking a worker's copy, and installing from it.
import { ARCHITECTURE, MACHINE } from '../../../inventory';
import { AT_THE_NODE, CARRIED_MIRROR } from '../../../model';
import { source } from '../script/text';

export const TAKING_A_COPY = source`
copy_paths() {
  server=$(sed -n 's/^ *server: *//p' "$root$config/kubelet.conf" 2>/dev/null || true)
  [ -n "$server" ] || fail "$host has not joined: it has no $config/kubelet.conf"
  mkdir -p "$like_folder/files"
  for path; do
    [ -e "$root$path" ] || continue
    mkdir -p "$like_folder/files\${path%/*}"
    cp -RLp "$root$path" "$like_folder/files$path"
  done
  # Ansible keeps a backup beside what it replaces.
  find "$like_folder/files" -type f -name '*~' -exec rm {} +
  say "plan $digest" "host $host" "system $(this_system)" "server $server" \
    "selinux $(sed -n 's/^SELINUX=//p' "$root/etc/selinux/config" 2>/dev/null)" >"$like_folder/facts"
}

copy_programs() {
  for folder; do
    for program in "$root$folder"/*; do
      [ ! -f "$program" ] || say "$(sum_of "$program") \${program#"$root"}"
    done
  done >"$like_folder/programs"
}

copy_packages() {
  for name; do ! is_installed "$name" || say "$name"; done >"$like_folder/packages"
  tar -czf "$work/copy.tar.gz" -C "$like_folder" .
  (umask 077 && base64 "$work/copy.tar.gz" >"$root${AT_THE_NODE.copyOf('$host')}")
}
`;

export const USING_A_COPY = source`
open_copy() {
  copy=${AT_THE_NODE.copyOf('$like')}
  [ -f "$root$copy" ] || fail "$copy is missing. Bring it from $like"
  mkdir "$like_folder"
  tr -cd 'A-Za-z0-9+/=\n' <"$root$copy" | base64 -d >"$work/copy.tar.gz" 2>/dev/null &&
    tar -xzpof "$work/copy.tar.gz" -C "$like_folder" 2>/dev/null ||
    fail "$copy is damaged or cut short. Bring it again"
  [ "$(fact plan) $(fact host)" = "$digest $like" ] || fail "$copy is not of $like under this plan. Take it again"
  [ "$(fact system)" = "$(this_system)" ] || fail "$like runs $(fact system), and this machine $(this_system)"
}

# Of all that is copied, only these lines tell one worker from another.
make_copy_own() {
  settings=$like_folder/files$config
  [ -n "$node_ip" ] || node_ip=$(ip -4 route get 8.8.8.8 | sed -n 's/.* src \([0-9.]*\).*/\1/p')
  [ -n "$node_ip" ] || fail "$host has no ip in the inventory, and no default route"
  their_ip=$(sed -n 's/.*--node-ip=\([0-9.]*\)".*/\1/p' "$settings/kubelet.env")
  [ -n "$their_ip" ] || fail "the kubelet.env of $like does not give one IPv4 address, as Kubespray's would"
  sed -i "s|--node-ip=[^\"]*|--node-ip=$node_ip|; s|--hostname-override=[^\"]*|--hostname-override=$node_name|" "$settings/kubelet.env"
  sed -i -E "/^address: \"?$their_ip\"?\$/ s|$their_ip|$node_ip|" "$settings/kubelet-config.yaml"
}

# copied PATH [optional [MARK]]
copied() {
  from=$like_folder/files$1
  if [ ! -e "$from" ]; then
    [ -n "\${2:-}" ] || fail "$like has no $1, which Kubespray would have written"
  elif [ -n "\${3:-}" ]; then
    ! grep -qF "$3" "$from" || rewrite "$1" cat "$from"
  else
    find "$from" -type f | sort >"$work/found"
    while IFS= read -r file; do put "$file" "\${file#"$like_folder/files"}"; done <"$work/found"
  fi
}

their_sum() { awk -v path="$1" '$2 == path { print $1 }' "$like_folder/programs"; }

for_this_machine() {
  arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/; s/armv7l/arm/')
  say "$1" | sed "s/${ARCHITECTURE}/$arch/g; s/${MACHINE}/$(uname -m)/g"
}

carries_mirror() {
  carried=$bundle/${CARRIED_MIRROR}
  [ -e "$carried/mirror.json" ] || return 1
  [ "sha256:$(sum_of "$carried/mirror.json")" = "$mirror" ] || fail "$carried is not the mirror that the bundle names"
}

needs_program() {
  [ -n "$(their_sum "$1")" ] || fail "$like has no $1, which Kubespray would have installed"
  [ "$(sum_of "$root$1")" != "$(their_sum "$1")" ]
}

# fetch URL PATH_IN_MIRROR PROGRAM ARCHIVE [CURL_OPTION]: only what equals the copied worker's is kept.
fetch() {
  needs_program "$3" || return 0
  url=$(for_this_machine "$1") staged=$work/staged$3
  mkdir -p "$staged"
  if carries_mirror; then
    url=$carried/$(for_this_machine "$2")
    cp "$url" "$work/download" || fail "the carried mirror lacks $url"
  else
    curl -fsSL --retry 3 --connect-timeout 20 --netrc-optional \${5:+"$5"} -o "$work/download" --url "$url" ||
      fail "$url could not be fetched"
  fi
  if [ -z "$4" ]; then
    mv "$work/download" "$staged/\${3##*/}"
  else
    tar -xof "$work/download" -C "$staged" || fail "$url is no archive"
    [ ! -d "$staged/bin" ] || mv "$staged"/bin/* "$staged"
  fi
  [ -f "$staged/\${3##*/}" ] || fail "$url holds no \${3##*/}"
  for file in "$staged"/*; do
    path=\${3%/*}/\${file##*/}
    [ -f "$file" ] && [ "$(sum_of "$file")" = "$(their_sum "$path")" ] && chmod 755 "$file" && continue
    [ "$path" != "$3" ] && { [ "$4" = shared ] || [ -z "$(their_sum "$path")" ]; } ||
      fail "\${file##*/} from $url is not the $path of $like. Either is damaged, or of another version"
    rm -r "$file"
  done
}

# The main program goes last, as it is what a later run looks at.
installed() {
  staged=$work/staged$1
  [ -d "$staged" ] || return 0
  for file in "$staged"/*; do
    [ "\${file##*/}" = "\${1##*/}" ] || put "$file" "\${1%/*}/\${file##*/}"
  done
  put "$staged/\${1##*/}" "$1"
}

# The names come from mirror.json, which the signature covers. ctr checks each blob.
import_images() {
  carries_mirror && [ ! -e "$state/images-\${mirror#*:}" ] || return 0
  mkdir "$work/layout"
  awk -F '"' '
    /^  "images"/ { among = 1; printf "{\"schemaVersion\":2,\"manifests\":[" }
    among && /^      "(name|upstream)"/ { names[++count] = $4 }
    among && /^      "inLayout"/ { inside = 1; fields = ""; next }
    inside && /^      }/ {
      for (at = 1; at <= count; at++) {
        printf "%s{%s,\"annotations\":{\"io.containerd.image.name\":\"%s\"}}", comma, fields, names[at]
        comma = ","
      }
      inside = count = 0
    }
    inside { fields = fields $0 }
    END { print "]}" }' "$carried/mirror.json" >"$work/layout/index.json"
  tar -c -C "$work/layout" index.json -C "$carried" oci-layout blobs | "$root$1" -n k8s.io images import - ||
    fail 'the images of the carried mirror could not be imported'
  : >"$state/images-\${mirror#*:}"
  changed 'imported the images'
}
`;
