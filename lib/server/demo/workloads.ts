// Made-up pods. The third worker holds what makes a drain hard: a strict budget and a local volume.

const DATABASE_WORKER = 2;

function pod(
  namespace: string,
  app: string,
  suffix: string,
  node: string,
  owner: string,
  spec = {},
): object {
  return {
    kind: 'Pod',
    metadata: {
      namespace,
      name: `${app}-${suffix}`,
      labels: { app },
      ownerReferences: [{ kind: owner, name: app, controller: true }],
    },
    spec: {
      nodeName: node,
      containers: [{ resources: { requests: { cpu: '500m', memory: '1Gi' } } }],
      ...spec,
    },
    status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
  };
}

function budget(app: string, disruptionsAllowed: number): object {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { namespace: 'shop', name: app },
    spec: { selector: { matchLabels: { app } } },
    status: { disruptionsAllowed, currentHealthy: 1 + disruptionsAllowed, desiredHealthy: 1 },
  };
}

function localVolume(node: string): object {
  const onNode = { key: 'kubernetes.io/hostname', operator: 'In', values: [node] };
  return {
    kind: 'PersistentVolume',
    metadata: { name: 'local-orders' },
    spec: {
      claimRef: { namespace: 'shop', name: 'data-orders-db-0' },
      local: { path: '/mnt/orders' },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [onNode] }] } },
    },
  };
}

export function workloadsOn(
  nodes: { name: string; isWorker: boolean }[],
): Record<'pods' | 'budgets' | 'volumes', object[]> {
  const workers = nodes.filter(({ isWorker }) => isWorker).map(({ name }) => name);
  const database = workers.slice(DATABASE_WORKER, DATABASE_WORKER + 1);
  const claim = { name: 'data', persistentVolumeClaim: { claimName: 'data-orders-db-0' } };
  return {
    pods: [
      ...nodes.map(({ name }) => pod('kube-system', 'network-agent', name, name, 'DaemonSet')),
      ...workers.flatMap((node, index) =>
        ['web', 'search', 'checkout'].map((app) =>
          pod('shop', app, String(index), node, 'ReplicaSet'),
        ),
      ),
      ...database.map((node) =>
        pod('shop', 'orders-db', '0', node, 'StatefulSet', { volumes: [claim] }),
      ),
    ],
    budgets: [budget('web', 1), budget('orders-db', 0)],
    volumes: database.map(localVolume),
  };
}
