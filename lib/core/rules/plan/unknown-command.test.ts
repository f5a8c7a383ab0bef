import { expect, test } from 'vitest';
import { findingsOf, planFor, playbook } from '@/test/plans';

const verdictOf = (run) => {
  const plan = planFor({ steps: [{ run }] });
  return [plan.verdict, findingsOf(plan, 'unknown-command').length];
};

test.each([
  './cleanup.sh',
  'rm -rf /var/lib/etcd',
  'echo > /etc/etcd.env',
  'kubectl get nodes; reboot',
  'echo "$(kubectl delete ns shop)"',
  'kubectl get nodes -o name | xargs kubectl delete',
  'kubectl delete node --all',
  'kubectl apply -f new.yaml',
  'for h in $(cat old.txt); do kubectl delete node $h; done',
  'for h in w*; do kubectl delete node $h; done',
  'curl --output=/etc/etcd.env https://mirror.example/x',
  'curl -sSo /etc/etcd.env https://mirror.example/x',
  'curl -O https://mirror.example/cluster.yml',
  'curl -X DELETE https://192.0.2.11:6443/api/v1/nodes/cp1',
  'curl -d x=1 https://balancer.example/drain',
  'curl -K options.txt',
  "curl -w '%output{/etc/x}' https://mirror.example",
  "sed -n 'w /etc/x' a.txt",
  "sed 's/a/b/w /etc/x' a.txt",
  "sed -n '1e reboot' a.txt",
  'sed -ni p /etc/etcd.env',
  `awk '{print > "/etc/x"}' a.txt`,
  `awk 'BEGIN {system("reboot")}'`,
  'cat /dev/zero > /dev/sda',
  'cat /dev/zero >& /dev/sda',
  'cat <zeros >/dev/sda',
  'echo w9 >> inventory/prod/hosts.ini',
  'echo w9 | tee -a inventory/prod/hosts.ini',
  'echo x > /tmp/../etc/x',
  'echo x > /tmp/releases/kubeadm',
  'echo x > /tmp/kubespray/cluster.yml',
  'echo x > ~/.ssh/authorized_keys',
  'echo x > "$FILE"',
  'echo ${X:-$(reboot)}',
  'echo {a,$(reboot)}',
  'cp old.ini inventory/prod/hosts.ini',
  'sort -o /etc/hosts a.txt',
  'uniq a.txt /etc/hosts',
  'date -s 12:00',
  'hostname cp9',
  'ip route del default',
  'journalctl --vacuum-time=1s',
  'git checkout v2.29.0',
  'git diff --output=/etc/x',
  'openssl x509 -in a.pem -out /etc/ssl/etcd/ssl/ca.pem',
  'time -o /etc/etcd.env ls',
  'etcdctl snapshot save /var/lib/etcd/member/snap/db',
  'etcdctl snapshot save inventory/prod/hosts.ini',
  'kubectl cluster-info dump --output-directory=/etc',
  'ssh -o ProxyCommand=reboot cp2 ls',
  'ssh -E /etc/etcd.env cp2 ls',
  './ls',
  'ansible-playbook -i inventory/prod/hosts.ini -b ours.yml',
  'ansible-playbook -i inventory/prod/hosts.ini -b remove-node.yml -e node=$NODE',
  'ansible-playbook -i inventory/prod/hosts.ini -b remove-node.yml -e node=<NAME>',
  'ansible-playbook -i inventory/prod/hosts.ini -b cluster.yml -e @extra.yml',
  'ansible-playbook -i inventory/prod/hosts.ini -b cluster.yml --start-at-task=x',
  'ansible all -i inventory/prod/hosts.ini -m shell -a "kubeadm reset -f"',
  'ssh cp2 sudo rm /etc/kubernetes/admin.conf',
  'etcdctl del / --prefix',
  "echo 'never closed",
])('%s is never assumed harmless', (run) => {
  expect(verdictOf(run)).toEqual(['needs-acknowledgement', 1]);
});

test.each([
  'kubectl get nodes -o wide | grep -v NotReady',
  'sudo etcdctl.sh member list -w table',
  'kubectl -n kube-system exec etcd-cp1 -- etcdctl endpoint health',
  'kubectl delete node cp1 --dry-run=client',
  'kubectl drain cp1 --dry-run',
  "kubectl get nodes | awk 'NR>1 {print $1}' | sort -u",
  "curl -sk -o /dev/null -w '%{http_code}' https://192.0.2.11:6443/readyz",
  "sed -n '/etcd-servers/p' /etc/kubernetes/manifests/kube-apiserver.yaml",
  'kubectl get nodes 2>&1 > /tmp/nodes.txt',
  'for h in cp1 cp2; do ssh $h uptime; done',
  'cd kubespray && source venv/bin/activate',
  'ansible all -i inventory/prod/hosts.ini -m ping',
  'ssh -i key root@cp2 systemctl is-active etcd',
])('%s only reads', (run) => {
  expect(verdictOf(run)).toEqual(['ready', 0]);
});

test.each(['false', 'none', '"$MODE"'])('--dry-run=%s is carried out', (value) => {
  const plan = planFor({ steps: [{ run: `kubectl delete node cp1 --dry-run=${value}` }] });
  expect([plan.verdict, plan.hosts.leaving]).toEqual(['blocked', ['cp1']]);
});

test('a loop over literal words is followed', () => {
  const plan = planFor({ steps: [{ run: 'for h in w1 w2; do kubectl delete node $h; done' }] });
  expect([plan.hosts.leaving, findingsOf(plan, 'unknown-command')]).toEqual([['w1', 'w2'], []]);
});

test('a variable set in an earlier step is followed', () => {
  const steps = [{ run: 'export NODE=cp1' }, playbook('remove-node.yml -e "node=$NODE"')];
  expect(findingsOf(planFor({ steps }), 'removal-target')[0].hosts).toEqual(['cp1']);
});
