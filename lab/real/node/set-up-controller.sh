#!/bin/bash
# Makes a node the controller: Ansible, and the file server and registry of an offline site.
# Usage: set-up-controller.sh [FOLDER]   FOLDER holds an ansible-core that is not packaged.
set -euo pipefail
tools=$(dirname "$(dirname "$0")")
modules=$tools/debian/usr/lib/python3/dist-packages

service() {
  printf '[Service]\nExecStart=%s\n[Install]\nWantedBy=multi-user.target\n' "$2" \
    >"/etc/systemd/system/$1.service"
  systemctl enable --quiet --now "$1"
}

mkdir -p /opt/mitogen /root/.ansible/collections
cp -r "$modules"/{mitogen,ansible_mitogen} /opt/mitogen
cp -r "$modules/ansible_collections" /root/.ansible/collections
for program in ansible ansible-{playbook,inventory,config}; do
  cat >"/usr/local/bin/$program" <<SCRIPT
#!/bin/sh
export PYTHONPATH=/opt/mitogen${1:+:$1/lib}
if [ $program = ansible-playbook ] && [ -e /root/use-mitogen ]; then
  export ANSIBLE_STRATEGY=quick_linear ANSIBLE_STRATEGY_PLUGINS=$tools/node
fi
exec $tools/ansible/bin/python ${1:-$tools/ansible}/bin/$program "\$@"
SCRIPT
  chmod +x "/usr/local/bin/$program"
done
ln -s "$tools/node/node" /usr/local/bin/node
ln -s /root/quorate/bin/quorate.js /usr/local/bin/quorate

cat >/root/registry.yml <<YAML
version: 0.1
log: { level: warn }
http: { addr: '10.77.0.2:5000' }
storage:
  filesystem: { rootdirectory: $tools/served/registry }
  maintenance: { readonly: { enabled: true }, uploadpurging: { enabled: false } }
YAML
service registry "$tools/debian/usr/bin/docker-registry serve /root/registry.yml"
service files "python3 -m http.server --bind 10.77.0.2 --directory $tools/served/files 8080"
