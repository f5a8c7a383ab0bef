// Sites with no way out, and with no SSH.
import { carryAtConsoles } from '../consoles';
import { inKubespray, PLAYBOOK, writeInventory } from '../controller';
import { addressOf, CONTROLLER, type Machines } from '../machines';
import { prepareMirror, restoreSources, serveMirror, stopMirror } from '../own-mirror';
import { ADD_WORKER, remove, type Scenario } from './scenario';

const CONFIGURATION = `cd /etc && sha256sum kubernetes/kubelet{.env,.conf,-config.yaml} kubernetes/manifests/* \\
  nginx/nginx.conf systemd/system/{kubelet,containerd}.service sysctl.d/99-sysctl.conf crictl.yaml \\
  $(find containerd nerdctl -type f | sort) /usr/local/bin/{kubelet,kubeadm,containerd*,ctr,runc} /opt/cni/bin/*`;

async function hasNoMissAndNoneUnused(machines: Machines): Promise<string> {
  const summary = await stopMirror(machines);
  if (!/^\d+ requests, 0 for what the mirror lacks\.$/.test(summary)) throw new Error(summary);
  const held = await machines.must(CONTROLLER, 'quorate mirror verify /root/mirror | head -1');
  return `${held.trim()} ${summary} No item went unused.`;
}

async function runsAPod(machines: Machines): Promise<string> {
  const image = await machines.must('w2', "crictl images | grep -m 1 '/pause:'");
  const overrides = `'{"spec":{"nodeName":"w2"}}'`;
  const said = await machines.must(
    'cp1',
    `kubectl run on-w2 --image=${image.trim()} --overrides=${overrides} >/dev/null &&
      kubectl wait --for=condition=Ready --timeout=180s pod/on-w2 && kubectl delete pod on-w2 >/dev/null`,
  );
  return said.trim();
}

async function isAsKubesprayWouldHaveIt(machines: Machines): Promise<string> {
  const playbook = (words: string): Promise<string> =>
    machines.must(CONTROLLER, inKubespray(`${PLAYBOOK} ${words}`));
  const before = await machines.must('w2', CONFIGURATION);
  await playbook('scale.yml --limit=w2');
  const after = await machines.must('w2', CONFIGURATION);
  const changed = after.split('\n').filter((line) => !before.includes(line));
  if (after !== before) throw new Error(`scale.yml changed ${changed.join(', ')}`);

  await playbook('remove-node.yml -e node=w2 -e skip_confirmation=true');
  await machines.must(
    'cp1',
    'kubectl get nodes -o name >/tmp/nodes && ! grep -x node/w2 /tmp/nodes',
  );
  await machines.must('w2', 'test ! -e /etc/kubernetes && ! pgrep -x kubelet');
  const count = before.trim().split('\n').length;
  return `scale.yml left all ${count} files of the kubelet, containerd and the proxy the same. remove-node.yml removed w2.`;
}

async function isWiped(machines: Machines): Promise<string> {
  const programs = "'kubelet|containerd.*|nginx|kube-proxy|pause'";
  await machines.must(
    'w2',
    `! pgrep -x ${programs} && ! ls -d /etc/kubernetes && ! ls -d /var/lib/kubelet`,
  );
  return 'w2 runs no kubelet, runtime or pod, and holds no Kubernetes state.';
}

// As by default, and unlike in the rest of the lab, Kubespray pulls the images ahead.
const vars = { ansible_host: addressOf('w2'), ip: addressOf('w2'), download_container: true };
const PULLING_AHEAD = { operations: [{ add: { host: 'w2', roles: ['worker'], vars } }] };

export const CLOSED_SITES: Scenario[] = [
  {
    name: 'add-worker-from-mirror',
    shape: 'stacked',
    ...ADD_WORKER,
    change: PULLING_AHEAD,
    async setUp(machines) {
      await prepareMirror(machines, PULLING_AHEAD);
      await serveMirror(machines);
    },
    proveAfterwards: hasNoMissAndNoneUnused,
    cleanUp: restoreSources,
  },
  {
    name: 'console-join',
    shape: 'stacked',
    ...ADD_WORKER,
    async setUp(machines) {
      await writeInventory(machines, { 'quorate.yml': 'via: console\n' });
      await prepareMirror(machines, ADD_WORKER.change);
    },
    carry: (machines, plan) => carryAtConsoles(machines, plan, 'mirror'),
    proveAfterwards: async (machines) =>
      `${await runsAPod(machines)}. The mirror had ${await stopMirror(machines)}`,
    cleanUp: restoreSources,
    proveAtLast: isAsKubesprayWouldHaveIt,
  },
  {
    name: 'console-leave',
    shape: 'stacked',
    follows: 'console-join',
    change: { operations: [remove('w2')] },
    after: { workers: ['w1'] },
    carry: (machines, plan) => carryAtConsoles(machines, plan, 'stick'),
    proveAfterwards: isWiped,
  },
];
