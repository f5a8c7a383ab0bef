// The steps that join a worker, and wipe it.
import { source } from '../script/text';

export const MEMBERSHIP = source`
# Sets $proxied to the API servers that the copied proxy lists.
read_proxy() {
  [ -f "$like_folder/files$1" ] || fail "$like has no $1, which Kubespray would have written"
  proxied=$(awk '$1 == "server" { for (at = 2; at <= 3; at++) if ($at ~ /:[0-9]+;?$/) print $at }' \
    "$like_folder/files$1" | tr -d ';' | sort | xargs)
  [ -z "$2" ] || [ "$proxied" = "$2" ] || fail "the proxy of $like lists $proxied, and the inventory $2"
}

ask_api() { curl -sS -m 10 --noproxy '*' --cacert "$like_folder/files$certificates/ca.crt" "$@"; }

# The worker's own proxy starts only with its kubelet, so the join goes past it.
find_api() {
  case $(fact server) in
    https://localhost:* | https://127.0.0.1:*) candidates=\${proxied:-} ;;
    *) candidates=$(fact server | sed 's|https://||') ;;
  esac
  for api in $candidates; do ! ask_api -o /dev/null "https://$api/version" || return 0; done
  fail "no API server answers with the cluster's certificate: $candidates. Check the route and the clock"
}

# It is never an argument, so no other process can see it.
ask_for_token() {
  for _ in 1 2 3; do
    [ ! -t 0 ] || stty -echo
    say '? Type the join token. It is not shown.'
    IFS= read -r token || [ -n "$token" ] || fail 'no token was given'
    [ ! -t 0 ] || stty echo
    token=$(say "$token" | tr -d '\r ')
    if ! say "$token" | grep -qxE '[a-z0-9]{6}[.][a-z0-9]{16}'; then
      say '  A token is 6 letters or digits, a dot, and 16 more.'
    elif say "header = \"Authorization: Bearer $token\"" | ask_api -K - -o /dev/null -w '%{http_code}' "https://$api/api" | grep -qx 200; then
      return 0
    else
      say '  The cluster refuses it: it is mistyped, or has expired.'
    fi
  done
  fail 'the cluster took none of three tokens'
}

write_login() {
  authority=$(base64 <"$like_folder/files$certificates/ca.crt" | tr -d '\n')
  (umask 077 && say 'apiVersion: v1' 'kind: Config' 'current-context: join' \
    "clusters: [{name: join, cluster: {server: 'https://$api', certificate-authority-data: $authority}}]" \
    "users: [{name: join, user: {token: '$token'}}]" \
    'contexts: [{name: join, context: {cluster: join, user: join}}]' >"$login")
}

# join_cluster KUBEADM_OPTION...
join_cluster() {
  readers=kubelet
  if [ ! -s "$root$config/kubelet.conf" ]; then
    ask_for_token
    write_login
    enabled kubelet
    # What an interrupted join has left would stop kubeadm.
    systemctl stop kubelet
    rm -f "$root$config/bootstrap-kubelet.conf" "$root$config/kubelet.conf" "$root$certificates/ca.crt"
    PATH=$root$programs:$PATH timeout -k 10 300 kubeadm join --discovery-file "$login" --node-name "$node_name" "$@" </dev/null ||
      { rm -f "$root$config/bootstrap-kubelet.conf"; fail 'kubeadm did not join. Its reason is above'; }
    changed joined
  fi
  rm -f "$login" "$root$config/bootstrap-kubelet.conf"
  rewrite "$config/kubelet.conf" sed "s|^\( *server:\).*|\1 $(fact server)|"
}

# It asks as the kubelet does, so this also proves the proxy.
wait_until_ready() {
  deadline=$(($(date +%s) + $1))
  until ask_api --cert "$root/var/lib/kubelet/pki/kubelet-client-current.pem" "$(fact server)/api/v1/nodes/$node_name" 2>&1 |
    tr -d ' \n' | grep -qF '"type":"Ready","status":"True"'; do
    [ "$(date +%s)" -lt "$deadline" ] || fail "$node_name is not Ready after $1 seconds. Read journalctl -u kubelet"
    sleep 2
  done
}

stop_service() {
  systemctl is-active --quiet "$1" || systemctl is-enabled --quiet "$1" 2>/dev/null || return 0
  systemctl disable --quiet --now "$1"
  changed "stopped $1"
}

# Without its own pod, a network plugin cannot take down the others' networks.
stop_pods() {
  systemctl is-active --quiet containerd || return 0
  crictl=$root$programs/crictl
  "$crictl" ps -q | xargs -r "$crictl" -t 60s stop >/dev/null || true
  "$crictl" -t 60s rmp -a -f >/dev/null && return 0
  ip netns list | awk '/^cni-/ { print $1 }' | xargs -r -n 1 ip netns delete
  "$crictl" -t 60s rmp -a -f >/dev/null || fail 'some pods cannot be stopped. Reboot, and run this again'
}

volumes() { awk -v under="$root/var/lib/kubelet/" 'index($2, under) == 1 { print $2 }' "$root/proc/mounts" | sort -r; }

reset() {
  stop_service kubelet
  stop_pods
  stop_service containerd
  volumes | while IFS= read -r mount; do umount "$(printf '%b' "$mount")" || true; done
  # Deleting through a mount would delete the volume's data.
  [ -z "$(volumes)" ] || fail "this is still mounted, so nothing is deleted: $(volumes | head -n 1)"
  for path in "$@" /var/lib/quorate; do
    [ -e "$root$path" ] || [ -L "$root$path" ] || continue
    # A disk that is mounted there is emptied.
    rm -rf --one-file-system "$root$path" 2>/dev/null || { [ -d "$root$path" ] && [ -z "$(ls -A "$root$path")" ]; } ||
      fail "$path cannot be deleted"
    [ -e "$root$path" ] || changed "deleted $path"
  done
  systemctl daemon-reload
}
`;
