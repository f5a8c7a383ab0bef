import { expect, test } from 'vitest';
import { planFor, playbook } from '@/test/plans';
import { alteredHosts, altersControlPlane } from './reach';

const REPOINT = 's/192.0.2.11/192.0.2.12/';

test.each([
  [{ run: 'kubectl drain cp1' }, true],
  [{ run: 'kubectl cordon cp1 && kubectl uncordon cp1' }, true],
  [{ run: 'for h in w1 cp3; do kubectl drain $h; done' }, true],
  [{ run: 'ssh cp2 systemctl stop etcd' }, true],
  [{ run: 'etcdctl move-leader 8e9e05c52164694d' }, true],
  [{ run: 'kubectl taint node cp1 a=b:NoExecute' }, true],
  [{ run: 'ssh w1 uptime; frobnicate' }, true],
  [{ run: `sed -i ${REPOINT} /etc/kubernetes/kubelet.conf` }, true],
  [
    {
      run: `kubectl -n kube-public get cm cluster-info -o yaml | sed ${REPOINT} | kubectl replace -f -`,
    },
    true,
  ],
  [playbook('playbooks/facts.yml cluster.yml'), true],
  [playbook('playbooks/facts.yml site.yml'), true],
  [{ run: 'ssh cp2 reboot' }, true],
  [playbook('upgrade-cluster.yml --limit=w1'), true],
  [{ run: 'ssh w1 reboot' }, false],
  [{ run: 'kubectl drain w1' }, false],
  [{ run: 'ssh w1 frobnicate' }, false],
  [{ run: 'kubectl drain cp1 --dry-run=client' }, false],
  [{ run: 'ssh cp1 uptime' }, false],
  [playbook('playbooks/facts.yml'), false],
])('whether %j alters the control plane is %s', (step, expected) => {
  expect(altersControlPlane(planFor({ steps: [step] }))).toBe(expected);
});

test('a drained host is altered', () => {
  expect(alteredHosts(planFor({ steps: [{ run: 'kubectl drain w1 w2' }] }))).toEqual(['w1', 'w2']);
});
