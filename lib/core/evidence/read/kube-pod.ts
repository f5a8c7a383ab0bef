import * as z from 'zod';
import {
  nodeTermsSchema,
  tolerationSchema,
  type ApiServerFact,
  type PodFact,
  type Resources,
} from '../../model';
import {
  conditionsSchema,
  labelsSchema,
  readyStatus,
  resourcesSchema,
  unlessEmpty,
} from './kube-fields';

const requestsSchema = z.object({ requests: resourcesSchema }).optional();
const containersSchema = z.array(
  z.object({ restartPolicy: z.string().optional(), resources: requestsSchema }),
);

const rawPodSchema = z.object({
  metadata: z.object({
    namespace: z.string(),
    name: z.string(),
    deletionTimestamp: z.string().nullish(),
    labels: labelsSchema,
    annotations: z.object({ 'kubernetes.io/config.mirror': z.string().optional() }).optional(),
    ownerReferences: z
      .array(z.object({ kind: z.string(), controller: z.boolean().optional() }))
      .default([]),
  }),
  spec: z.object({
    nodeName: z.string().optional(),
    nodeSelector: labelsSchema,
    affinity: z
      .object({
        nodeAffinity: z
          .object({
            requiredDuringSchedulingIgnoredDuringExecution: z
              .object({ nodeSelectorTerms: nodeTermsSchema })
              .optional(),
          })
          .optional(),
      })
      .optional(),
    tolerations: z.array(tolerationSchema).optional(),
    overhead: resourcesSchema,
    resources: requestsSchema,
    containers: containersSchema,
    initContainers: containersSchema.default([]),
    volumes: z
      .array(
        z.object({
          name: z.string(),
          emptyDir: z.object({ medium: z.string().optional() }).optional(),
          hostPath: z.object({ path: z.string() }).optional(),
          persistentVolumeClaim: z.object({ claimName: z.string() }).optional(),
        }),
      )
      .default([]),
  }),
  status: z.object({ phase: z.string(), conditions: conditionsSchema }),
});
type RawPod = z.infer<typeof rawPodSchema>;

function combine(a: Resources, b: Resources, by: (x: number, y: number) => number): Resources {
  const result = { ...a };
  for (const [name, amount] of Object.entries(b)) result[name] = by(result[name] ?? 0, amount);
  return result;
}

const sum = (a: Resources, b: Resources): Resources => combine(a, b, (x, y) => x + y);

/** As the scheduler counts: sidecars run on beside the containers, other init containers do not. */
function effectiveRequests({
  containers,
  initContainers,
  resources,
  overhead,
}: RawPod['spec']): Resources {
  let sidecars: Resources = {};
  let peak: Resources = {};
  for (const container of initContainers) {
    const during = sum(sidecars, container.resources?.requests ?? {});
    if (container.restartPolicy === 'Always') sidecars = during;
    peak = combine(peak, during, Math.max);
  }
  const running = containers.reduce(
    (total, one) => sum(total, one.resources?.requests ?? {}),
    sidecars,
  );
  return sum({ ...combine(running, peak, Math.max), ...resources?.requests }, overhead);
}

function stateOf({ metadata, status }: RawPod): PodFact['state'] {
  if (status.phase === 'Succeeded' || status.phase === 'Failed') return 'finished';
  if (metadata.deletionTimestamp) return 'terminating';
  if (status.phase === 'Pending') return 'pending';
  return readyStatus(status.conditions) === 'True' ? 'ready' : 'not-ready';
}

export const podSchema = rawPodSchema.transform((pod): PodFact => {
  const { metadata, spec } = pod;
  const isStatic = metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined;
  const owner = isStatic ? 'Node' : metadata.ownerReferences.find((one) => one.controller)?.kind;
  const affinity = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  const onDisk = spec.volumes.filter(({ emptyDir }) => emptyDir && !emptyDir.medium);
  return {
    namespace: metadata.namespace,
    name: metadata.name,
    ...(spec.nodeName && { node: spec.nodeName }),
    ...(owner && { owner }),
    state: stateOf(pod),
    ...(metadata.deletionTimestamp && { dueAt: metadata.deletionTimestamp }),
    labels: metadata.labels,
    requests: effectiveRequests(spec),
    ...(Object.keys(spec.nodeSelector).length > 0 && { nodeSelector: spec.nodeSelector }),
    ...unlessEmpty('tolerations', spec.tolerations),
    ...unlessEmpty('nodeTerms', affinity?.nodeSelectorTerms),
    ...unlessEmpty(
      'claims',
      spec.volumes.flatMap((one) => one.persistentVolumeClaim?.claimName ?? []),
    ),
    ...unlessEmpty(
      'emptyDirs',
      onDisk.map(({ name }) => name),
    ),
    ...unlessEmpty(
      'hostPaths',
      spec.volumes.flatMap((one) => one.hostPath?.path ?? []),
    ),
  };
});

const wordsSchema = z.array(z.string()).default([]);

export const apiServerSchema = z
  .object({
    spec: z.object({
      nodeName: z.string(),
      containers: z.array(z.object({ command: wordsSchema, args: wordsSchema })),
    }),
  })
  .transform(({ spec }): ApiServerFact => {
    const words = spec.containers.flatMap(({ command, args }) => [...command, ...args]);
    const flag = words.findLast((word) => word.startsWith('--etcd-servers='));
    return { name: spec.nodeName, etcdServers: flag?.split('=')[1]?.split(',') ?? [] };
  });

export function isApiServerPod({ namespace, labels, node }: PodFact): boolean {
  return namespace === 'kube-system' && labels.component === 'kube-apiserver' && node !== undefined;
}
