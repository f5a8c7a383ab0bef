import * as z from 'zod';

// What etcdctl, kubectl and Ansible printed, reduced to the fields that Quorate uses.

/** A 64-bit etcd ID in lowercase hex, without leading zeros. */
const idSchema = z.string().regex(/^[\da-f]{1,16}$/);
const labelsSchema = z.record(z.string(), z.string());
const namesSchema = z.array(z.string());

/** CPU in thousandths of a core; every other resource in its own unit. */
const resourcesSchema = z.record(z.string(), z.number());
export type Resources = z.infer<typeof resourcesSchema>;

export const requirementSchema = z.object({
  key: z.string(),
  operator: z.string(),
  values: namesSchema.optional(),
});
export type Requirement = z.infer<typeof requirementSchema>;

/** A Node must meet every requirement of at least one term. */
export const nodeTermsSchema = z.array(
  z.object({
    matchExpressions: z.array(requirementSchema).optional(),
    matchFields: z.array(requirementSchema).optional(),
  }),
);
export type NodeTerms = z.infer<typeof nodeTermsSchema>;

export const taintSchema = z.object({
  key: z.string(),
  value: z.string().optional(),
  effect: z.string(),
});
export type Taint = z.infer<typeof taintSchema>;

export const tolerationSchema = taintSchema.partial().extend({ operator: z.string().optional() });
export type Toleration = z.infer<typeof tolerationSchema>;

/** `silent`: the kubelet has stopped reporting. A table prints that as NotReady too. */
export const nodeStateSchema = z.enum(['ready', 'not-ready', 'silent']);

const nodeSchema = z.object({
  name: z.string(),
  state: nodeStateSchema,
  cordoned: z.boolean(),
  controlPlane: z.boolean(),
  /** The kubelet's, without a leading `v`. */
  version: z.string(),
  addresses: namesSchema.optional(),
  /** Its `osImage`. */
  os: z.string().optional(),
  /** `containerd`, `cri-o` or `docker`, without the version. */
  runtime: z.string().optional(),
  /** Only JSON and YAML give these. */
  scheduling: z
    .object({ labels: labelsSchema, taints: z.array(taintSchema), allocatable: resourcesSchema })
    .optional(),
});
export type NodeFact = z.infer<typeof nodeSchema>;

const podSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  node: z.string().optional(),
  /** The kind of its controller; `Node` for a static pod. */
  owner: z.string().optional(),
  state: z.enum(['ready', 'not-ready', 'pending', 'terminating', 'finished']),
  /** Its `deletionTimestamp`: when it should be gone. A finished pod may have one too. */
  dueAt: z.string().optional(),
  labels: labelsSchema,
  requests: resourcesSchema,
  tolerations: z.array(tolerationSchema).optional(),
  nodeSelector: labelsSchema.optional(),
  nodeTerms: nodeTermsSchema.optional(),
  claims: namesSchema.optional(),
  /** The names of its emptyDir volumes on disk. */
  emptyDirs: namesSchema.optional(),
  hostPaths: namesSchema.optional(),
});
export type PodFact = z.infer<typeof podSchema>;

const budgetSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  /** Null selects no pod; an empty list selects every pod of the namespace. */
  selector: z.array(requirementSchema).nullable(),
  allowed: z.number(),
  /** A pod that is not Ready may go without drawing on `allowed`. */
  letsUnreadyGo: z.boolean(),
});
export type BudgetFact = z.infer<typeof budgetSchema>;

const volumeSchema = z.object({
  name: z.string(),
  /** `namespace/name` of the claim that is bound to it. */
  claim: z.string().optional(),
  nodeTerms: nodeTermsSchema.optional(),
  /** A `local` or `hostPath` volume. */
  onNodeDisk: z.boolean(),
});
export type VolumeFact = z.infer<typeof volumeSchema>;

const attachmentSchema = z.object({ name: z.string(), node: z.string(), volume: z.string() });
export type AttachmentFact = z.infer<typeof attachmentSchema>;

const apiServerSchema = z.object({ name: z.string(), etcdServers: namesSchema });
/** `name` is that of its Node. */
export type ApiServerFact = z.infer<typeof apiServerSchema>;

const memberSchema = z.object({
  id: idSchema,
  /** Empty until the member has started. */
  name: z.string(),
  peerUrls: namesSchema,
  clientUrls: namesSchema,
  learner: z.boolean(),
});
export type MemberFact = z.infer<typeof memberSchema>;

const healthSchema = z.object({
  endpoint: z.string(),
  healthy: z.boolean(),
  error: z.string().optional(),
  /** It did not even answer `endpoint status`. */
  silent: z.boolean().optional(),
});
export type HealthFact = z.infer<typeof healthSchema>;

const statusSchema = z.object({
  endpoint: z.string(),
  id: idSchema,
  version: z.string(),
  /** Rounded where it was read from a table. */
  dbBytes: z.number(),
  leader: z.boolean(),
  errors: namesSchema,
});

const alarmSchema = z.object({ member: idSchema.nullable(), alarm: z.string() });
export type AlarmFact = z.infer<typeof alarmSchema>;

const recapRowSchema = z.object({
  host: z.string(),
  ok: z.number(),
  changed: z.number(),
  unreachable: z.number(),
  failed: z.number(),
  ignored: z.number(),
});
export type RecapRow = z.infer<typeof recapRowSchema>;

const expirySchema = z.object({
  /** As kubeadm names it, such as `apiserver` or `admin.conf`; `etcd` is the one that a member serves. */
  name: z.string(),
  /** Null where the output does not say on which machine it was taken. */
  host: z.string().nullable(),
  expires: z.iso.datetime(),
});
export type ExpiryFact = z.infer<typeof expirySchema>;

/** A certificate that expires within this many days is pointed out. */
export const EXPIRY_WARNING_DAYS = 30;

/** `all` and `some` are known from the command or the output's form; a bare list does not say. */
const scopeSchema = z.enum(['all', 'some', 'unstated']);
export type Scope = z.infer<typeof scopeSchema>;

const timed = { at: z.iso.datetime({ offset: true }) };
const listing = { ...timed, scope: scopeSchema };
const ofEtcd = {
  ...timed,
  /** Null where neither a port nor the command tells. */
  cluster: z.enum(['main', 'events']).nullable(),
  /** Only JSON output gives it. */
  clusterId: idSchema.optional(),
};

export const observationSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('etcd-members'), ...ofEtcd, items: z.array(memberSchema) }),
  z.object({
    kind: z.literal('etcd-health'),
    ...ofEtcd,
    items: z.array(healthSchema),
    /** What etcdctl said where the look failed as a whole. Then there are no items. */
    failure: z.string().optional(),
  }),
  z.object({ kind: z.literal('etcd-status'), ...ofEtcd, items: z.array(statusSchema) }),
  z.object({ kind: z.literal('etcd-alarms'), ...ofEtcd, items: z.array(alarmSchema) }),
  z.object({ kind: z.literal('nodes'), ...listing, items: z.array(nodeSchema) }),
  z.object({ kind: z.literal('pods'), ...listing, items: z.array(podSchema) }),
  z.object({ kind: z.literal('budgets'), ...listing, items: z.array(budgetSchema) }),
  z.object({ kind: z.literal('volumes'), ...listing, items: z.array(volumeSchema) }),
  z.object({ kind: z.literal('attachments'), ...listing, items: z.array(attachmentSchema) }),
  z.object({ kind: z.literal('api-servers'), ...listing, items: z.array(apiServerSchema) }),
  z.object({ kind: z.literal('kube-version'), ...timed, server: z.string() }),
  z.object({ kind: z.literal('cluster-info'), ...timed, server: z.string() }),
  z.object({
    kind: z.literal('kubeadm-config'),
    ...timed,
    controlPlaneEndpoint: z.string().optional(),
    etcdEndpoints: namesSchema,
  }),
  z.object({ kind: z.literal('certificate'), ...timed, items: namesSchema }),
  z.object({ kind: z.literal('certificate-expiry'), ...timed, items: z.array(expirySchema) }),
  z.object({ kind: z.literal('recap'), ...timed, items: z.array(recapRowSchema) }),
]);
export type Observation = z.infer<typeof observationSchema>;
export type EvidenceKind = Observation['kind'];
export type ObservationOf<Kind extends EvidenceKind> = Extract<Observation, { kind: Kind }>;
export type EtcdObservation = Extract<Observation, { cluster: unknown }>;
export type Listing = Extract<Observation, { scope: Scope }>;

/** An observation before it is given its time. */
export type Sighting<Of = Observation> = Of extends unknown ? Omit<Of, 'at'> : never;

export const EVIDENCE_KINDS: Record<EvidenceKind, { label: string; command: string }> = {
  'etcd-members': { label: 'etcd member list', command: 'etcdctl member list -w json' },
  'etcd-health': { label: 'etcd health', command: 'etcdctl endpoint health --cluster -w json' },
  'etcd-status': { label: 'etcd status', command: 'etcdctl endpoint status --cluster -w json' },
  'etcd-alarms': { label: 'etcd alarms', command: 'etcdctl alarm list -w json' },
  nodes: { label: 'Nodes', command: 'kubectl get nodes -o json' },
  pods: { label: 'pods', command: 'kubectl get pods -A -o json' },
  budgets: { label: 'disruption budgets', command: 'kubectl get pdb -A -o json' },
  volumes: { label: 'persistent volumes', command: 'kubectl get pv -o json' },
  attachments: { label: 'volume attachments', command: 'kubectl get volumeattachments -o json' },
  'api-servers': {
    label: 'API server flags',
    command: 'kubectl -n kube-system get pods -l component=kube-apiserver -o json',
  },
  'kube-version': { label: 'API server version', command: 'kubectl version -o json' },
  'cluster-info': {
    label: 'cluster-info ConfigMap',
    command: 'kubectl -n kube-public get configmap cluster-info -o json',
  },
  'kubeadm-config': {
    label: 'kubeadm-config ConfigMap',
    command: 'kubectl -n kube-system get configmap kubeadm-config -o json',
  },
  certificate: {
    label: 'certificate names',
    command: 'openssl x509 -in apiserver.crt -noout -ext subjectAltName',
  },
  'certificate-expiry': { label: 'certificate expiry', command: 'kubeadm certs check-expiration' },
  recap: { label: 'Ansible recap', command: 'ansible-playbook' },
};

export const DEFAULT_MAX_EVIDENCE_AGE_MINUTES = 60;

/** One kind of evidence that a report or a plan rests on. */
export const evidenceUseSchema = z.object({
  /** An `EvidenceKind`; kept open so that stored plans outlive new kinds. */
  kind: z.string(),
  label: z.string(),
  /** Of its oldest part that is still in use. */
  at: z.string(),
  complete: z.boolean(),
  stale: z.boolean(),
});
export type EvidenceUse = z.infer<typeof evidenceUseSchema>;

/** The IDs by which a cluster's etcd is known, once they have been seen. */
export interface EtcdClusterIds {
  main?: string;
  events?: string;
}
