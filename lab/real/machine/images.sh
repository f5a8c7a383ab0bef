# shellcheck shell=bash disable=SC2154
# Container images made of packaged programs, written straight into the registry's storage.

storage=$tools/served/registry/docker/registry/v2
libraries=./usr/lib/x86_64-linux-gnu

# store_blob REPOSITORY FILE MEDIA_TYPE: prints the blob's descriptor.
store_blob() {
  local hash
  hash=$(sha256sum "$2" | cut -c1-64)
  install -D -m 644 "$2" "$storage/blobs/sha256/${hash:0:2}/$hash/data"
  store_link "$1/_layers/sha256/$hash" "sha256:$hash"
  jq -n --arg type "application/vnd.oci.image.$3" --arg digest "sha256:$hash" \
    --argjson size "$(stat -c %s "$2")" '{mediaType: $type, digest: $digest, size: $size}'
}

store_link() {
  mkdir -p "$storage/repositories/$1"
  printf %s "$2" >"$storage/repositories/$1/link"
}

# start_image LIBRARY...: a new $root with the C library, and those of the base system's named.
start_image() {
  local library patterns=()
  root=$(mktemp -d)
  mkdir -p "$root"/{etc,tmp,run,usr/{bin,sbin,local/bin},var/{log,lib}/nginx}
  chmod 755 "$root"
  ln -s usr/{lib,lib64,bin,sbin} "$root"
  printf 'root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n' >"$root/etc/passwd"
  printf 'root:x:0:\nnogroup:x:65534:\n' >"$root/etc/group"
  for library in ld-linux libc.so libm.so libresolv libpthread libdl "$@"; do
    patterns+=("$libraries/$library*")
  done
  tar -xf "$tools/base/system.tar" -C "$root" --wildcards ./usr/lib64 "${patterns[@]}"
}

# finish_image REPOSITORY SETTINGS_JSON TAG...
finish_image() {
  local repository=$1 settings=$2 layer config digest tag
  shift 2
  tar -cf "$root.blob" -C "$root" .
  layer=$(store_blob "$repository" "$root.blob" layer.v1.tar)
  jq -n --argjson layer "$layer" --argjson settings "$settings" '{
    architecture: "amd64", os: "linux", rootfs: {type: "layers", diff_ids: [$layer.digest]},
    config: ({Env: ["PATH=/usr/local/bin:/usr/sbin:/usr/bin"]} + $settings)}' >"$root.blob"
  config=$(store_blob "$repository" "$root.blob" config.v1+json)
  jq -n --argjson layer "$layer" --argjson config "$config" '{
    schemaVersion: 2, mediaType: "application/vnd.oci.image.manifest.v1+json",
    config: $config, layers: [$layer]}' >"$root.blob"
  digest=$(store_blob "$repository" "$root.blob" manifest.v1+json | jq -r .digest)
  store_link "$repository/_manifests/revisions/${digest/://}" "$digest"
  for tag in "$@"; do store_link "$repository/_manifests/tags/$tag/current" "$digest"; done
  rm -r "$root" "$root.blob"
}

build_common_images() {
  start_image
  gcc -Os -o "$root/pause" -static "$recipe/node/pause.c"
  finish_image pause '{"Entrypoint": ["/pause"]}' 3.10 3.10.1

  # The command line and the stop signal are those of the official image.
  start_image libcrypt libpcre2-8 libssl libz.so libzstd
  cp "$unpacked/usr/sbin/nginx" "$unpacked/usr/lib/nginx/modules/ngx_stream_module.so" "$root/usr/sbin"
  finish_image library/nginx '{"StopSignal": "SIGQUIT", "Entrypoint":
    ["nginx", "-g", "daemon off; load_module /usr/sbin/ngx_stream_module.so;"]}' lab

  start_image
  cp "$tools/coredns/bin/coredns" "$root"
  finish_image coredns/coredns '{"Entrypoint": ["/coredns"]}' v1.8.4

  start_image
  cp "$unpacked"/usr/bin/{etcd,etcdctl} "$root/usr/local/bin"
  finish_image coreos/etcd '{}' "$1"
}

# build_kubernetes_images PROGRAM_FOLDER TAG
build_kubernetes_images() {
  local program
  for program in kube-apiserver kube-controller-manager kube-scheduler; do
    start_image
    cp "$1/$program" "$root/usr/local/bin"
    finish_image "$program" '{}' "$2"
  done

  start_image libxtables libip4tc libip6tc xtables libnetfilter libnfnetlink libmnl
  cp "$1/kube-proxy" "$root/usr/local/bin"
  tar -xf "$tools/base/system.tar" -C "$root" ./usr/sbin/{xtables-legacy-multi,conntrack}
  for program in ip{,6}tables{,-save,-restore}; do
    ln -s xtables-legacy-multi "$root/usr/sbin/$program"
  done
  finish_image kube-proxy '{}' "$2"
}
