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
  'for h in w1 w2; do kubectl delete node $h; done',
  'ansible-playbook -i hosts.ini -b ours.yml',
  'ansible-playbook -i hosts.ini -b remove-node.yml -e node=$NODE',
  'ansible-playbook -i hosts.ini -b remove-node.yml -e node=<NAME>',
  'ansible-playbook -i hosts.ini -b cluster.yml -e @extra.yml',
  'ansible-playbook -i hosts.ini -b cluster.yml --start-at-task=x',
  'ansible all -i hosts.ini -m shell -a "kubeadm reset -f"',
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
  'cd kubespray && source venv/bin/activate',
  'ansible all -i hosts.ini -m ping',
  'ssh -i key root@cp2 systemctl is-active etcd',
])('%s only reads', (run) => {
  expect(verdictOf(run)).toEqual(['ready', 0]);
});

test('a variable set in an earlier step is followed', () => {
  const steps = [{ run: 'export NODE=cp1' }, playbook('remove-node.yml -e "node=$NODE"')];
  expect(findingsOf(planFor({ steps }), 'removal-target')[0].hosts).toEqual(['cp1']);
});
