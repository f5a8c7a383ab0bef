import { addressOf } from '../plans';

// Kubernetes objects, whole enough for a real API server to accept them.

const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';

export function node(
  host,
  {
    name = host,
    address = addressOf(host),
    ready = 'True',
    version = 'v1.34.3',
    labels = {},
    taints = host.startsWith('cp') ? [{ key: CONTROL_PLANE, effect: 'NoSchedule' }] : undefined,
    allocatable = {},
    unschedulable = undefined,
    nodeInfo = {},
  } = {},
) {
  const role = host.startsWith('cp') ? { [CONTROL_PLANE]: '' } : {};
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { 'kubernetes.io/hostname': name, ...role, ...labels } },
    spec: { taints, unschedulable },
    status: {
      conditions: [{ type: 'Ready', status: ready }],
      addresses: [
        { type: 'InternalIP', address },
        { type: 'Hostname', address: name },
      ],
      allocatable: { cpu: '4', memory: '16Gi', pods: '110', ...allocatable },
      nodeInfo: { kubeletVersion: version, ...nodeInfo },
    },
  };
}

/** `owner` is its controller's kind, or null for a bare pod. Other options go into its spec. */
export function pod(
  name,
  nodeName,
  {
    namespace = 'shop',
    labels = { app: 'db' },
    owner = 'StatefulSet',
    requests = { cpu: '100m', memory: '128Mi' },
    phase = 'Running',
    ready = phase === 'Running',
    metadata = {},
    ...spec
  } = {},
) {
  const reference = { apiVersion: 'apps/v1', kind: owner, name: 'owner', uid: 'owner' };
  const ownerReferences = owner ? [{ ...reference, controller: true }] : undefined;
  const container = { name: 'main', image: 'registry.example.com/app', resources: { requests } };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace, labels, ownerReferences, ...metadata },
    spec: { nodeName, containers: [container], ...spec },
    status: { phase, conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }] },
  };
}

export function apiServerPod(host, etcdHosts) {
  const servers = etcdHosts.map((one) => `https://${addressOf(one)}:2379`);
  const command = ['kube-apiserver', `--etcd-servers=${servers}`];
  return pod(`kube-apiserver-${host}`, host, {
    namespace: 'kube-system',
    labels: { component: 'kube-apiserver' },
    owner: 'Node',
    metadata: { annotations: { 'kubernetes.io/config.mirror': 'static' } },
    containers: [{ name: 'kube-apiserver', image: 'registry.example.com/apiserver', command }],
  });
}

export function budget(
  name,
  allowed,
  { namespace = 'shop', selector = { matchLabels: { app: 'db' } }, status = {}, ...spec } = {},
) {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name, namespace, generation: 1 },
    spec: { minAvailable: 2, selector, ...spec },
    status: {
      observedGeneration: 1,
      disruptionsAllowed: allowed,
      desiredHealthy: 2,
      currentHealthy: 2 + allowed,
      expectedPods: 2 + allowed,
      ...status,
    },
  };
}

export function onNodes(...names) {
  const requirement = { key: 'kubernetes.io/hostname', operator: 'In', values: names };
  return { nodeSelectorTerms: [{ matchExpressions: [requirement] }] };
}

/** Bound to the claim of the same name in `shop`. Options go into its spec. */
export function volume(name, spec) {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `pv-${name}` },
    spec: {
      capacity: { storage: '1Gi' },
      accessModes: ['ReadWriteOnce'],
      claimRef: { namespace: 'shop', name },
      ...spec,
    },
  };
}

export function localVolume(name, nodeName) {
  return volume(name, { local: { path: '/data' }, nodeAffinity: { required: onNodes(nodeName) } });
}

export const mounts = (claimName) => ({
  volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }],
});

export function attachment(volumeName, nodeName) {
  return {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'VolumeAttachment',
    metadata: { name: `csi-${volumeName}` },
    spec: { attacher: 'csi.example.com', nodeName, source: { persistentVolumeName: volumeName } },
  };
}

function configMap(namespace, name, data) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name }, data };
}

export function clusterInfo(address) {
  const kubeconfig = `apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: Y2E=
    server: https://${address}:6443
  name: ""
contexts: null
current-context: ""
kind: Config
preferences: {}
users: null
`;
  return configMap('kube-public', 'cluster-info', { kubeconfig });
}

export function kubeadmConfig(address, etcdHosts) {
  const ClusterConfiguration = `apiServer:
  certSANs:
  - kubernetes
apiVersion: kubeadm.k8s.io/v1beta4
controlPlaneEndpoint: ${address}:6443
etcd:
  external:
    endpoints:
${etcdHosts.map((host) => `    - https://${addressOf(host)}:2379`).join('\n')}
kind: ClusterConfiguration
`;
  return configMap('kube-system', 'kubeadm-config', { ClusterConfiguration });
}

export function list(items) {
  return { apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } };
}
