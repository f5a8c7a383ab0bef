import * as z from 'zod';
import {
  etcdReportSchema,
  findingSchema,
  liveReportSchema,
  profileSchema,
  ROLES,
  ruleOutcomeSchema,
  topologySchema,
  verdictSchema,
} from '@/lib/core/model';
import {
  instantSchema,
  lineSchema,
  pageQuerySchema,
  personSchema,
  problemSchema,
  versionSchema,
} from './common';
import { clusterStatusSchema } from './evidence';

const names = z.array(z.string());
const roles = z.array(z.enum(ROLES));

export const clusterSettingsSchema = z.strictObject({
  name: lineSchema('a name', 100),
  /** An exact Kubespray tag, or a fork's with `treatAs`. */
  tag: lineSchema('a Kubespray tag', 100).regex(
    /^(\w[\w.+/-]*)?$/,
    'a tag takes letters, digits and . _ + / - only',
  ),
  treatAs: z.string().nullable().default(null),
  /** What follows `-i`, as seen from the Kubespray checkout on the controller. */
  inventoryPath: lineSchema('an inventory path', 500)
    .refine((path) => !path.startsWith('-'), 'an inventory path cannot start with -')
    .refine(
      (path) => !path.startsWith('~'),
      'a quoted ~ is not expanded, so write the inventory path in full',
    )
    .refine(
      (path) => !path.includes(','),
      'an inventory path with a comma is read as a list of hosts',
    )
    .refine(
      (path) => !path.endsWith('/'),
      'the inventory path names the hosts file, not its folder',
    ),
});
export type ClusterSettings = z.infer<typeof clusterSettingsSchema>;

const filesSchema = z.array(
  z.strictObject({ path: lineSchema('a path', 2000), base64: z.string() }),
);

const profileSetting = {
  /** Left out, it stays as it is. Null is a bare checkout. */
  profile: profileSchema.nullable().optional(),
  /** The profile's `extraVars` files, each under its entry. One that is left out stays as it is. */
  extraVarsFiles: filesSchema.optional(),
};

export const settingsSaveSchema = clusterSettingsSchema.extend({
  ...profileSetting,
  version: versionSchema.optional(),
});
export type SettingsSave = z.infer<typeof settingsSaveSchema>;

export const uploadSchema = z.union(
  [
    z.strictObject({ text: z.string() }),
    z.strictObject({
      /** A hosts file, the files of a folder, or one zip or tar.gz. */
      files: filesSchema.min(1),
      /** Which inventory to take, where the files hold several. */
      hostsFile: z.string().optional(),
    }),
  ],
  { error: 'an upload has either `text`, or `files` with a `path` and `base64` for each' },
);
export type Upload = z.infer<typeof uploadSchema>;

export const newClusterSchema = clusterSettingsSchema.extend({
  ...profileSetting,
  upload: uploadSchema,
});
export type NewCluster = z.infer<typeof newClusterSchema>;

export const commitIdSchema = z
  .string()
  .regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'this is not a whole commit ID');
export const MOST_ANCESTORS = 500;

export const commitSchema = z.strictObject({
  id: commitIdSchema,
  /** Its committer's date, which decides where neither commit is among the other's `ancestors`. */
  at: z.iso.datetime({ offset: true }),
  ancestors: z.array(commitIdSchema).max(MOST_ANCESTORS).default([]),
});
export type Commit = z.infer<typeof commitSchema>;

export const shortCommit = (id: string): string => id.slice(0, 8);

export const reimportSchema = z.strictObject({
  upload: uploadSchema,
  /** If given, the import is refused unless this is still the revision in force. */
  replaces: z.number().int().optional(),
  commit: commitSchema.optional(),
  /** Stores the files even where they are older, or undo a closed change. */
  force: z.boolean().optional(),
});
export type Reimport = z.infer<typeof reimportSchema>;

export const clusterSchema = z.object({
  id: z.string(),
  name: z.string(),
  tag: z.string(),
  treatAs: z.string().nullable(),
  inventoryPath: z.string(),
  /** The inventory revision in force. */
  revision: z.number(),
  /** Of its settings. */
  version: versionSchema,
  /** Since when it is out of the fleet, and only for reading. */
  archivedAt: instantSchema.nullable(),
});
export type Cluster = z.infer<typeof clusterSchema>;

export const clusterDetailSchema = clusterSchema.extend({
  profile: profileSchema.nullable(),
  /** The profile is the `quorate.yml` beside the hosts file, so only an import changes it. */
  profileInRepository: z.boolean(),
});
export type ClusterDetail = z.infer<typeof clusterDetailSchema>;

export const clusterQuerySchema = pageQuerySchema.extend({
  /** Lists the archived clusters in place of the fleet. */
  archived: z.stringbool().optional(),
});
export type ClusterQuery = z.infer<typeof clusterQuerySchema>;

export const removalSchema = z.object({ outcome: z.enum(['erased', 'archived']) });
export type Removal = z.infer<typeof removalSchema>;

export const clusterSummarySchema = clusterSchema.extend({
  hostCount: z.number(),
  etcdMembers: z.number(),
  /** If every member is healthy. */
  tolerated: z.number(),
  openChanges: z.number(),
  /** What the evidence shows. */
  status: clusterStatusSchema,
  /** The first window, of a change that is submitted or running, that has not ended. */
  nextWindow: z
    .object({
      change: z.object({ id: z.string(), number: z.number(), title: z.string() }),
      start: instantSchema,
      end: instantSchema,
    })
    .nullable(),
});
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;

export const hostSchema = z.object({
  name: z.string(),
  roles,
  groups: names,
  address: z.string().nullable(),
  sshHost: z.string().nullable(),
});
export type HostRow = z.infer<typeof hostSchema>;

export const reportSchema = z.object({
  verdict: verdictSchema,
  findings: z.array(findingSchema),
  rules: z.array(ruleOutcomeSchema),
  /** What reading the files warned of. */
  warnings: z.array(problemSchema),
  hosts: z.array(hostSchema),
  topology: topologySchema,
  etcd: etcdReportSchema.extend({ deployment: z.string().nullable() }),
  live: liveReportSchema,
});
export type Report = z.infer<typeof reportSchema>;

export const comparisonSchema = z.object({
  identical: z.boolean(),
  added: z.array(z.object({ host: z.string(), roles })),
  removed: z.array(z.object({ host: z.string(), roles })),
  roles: z.array(z.object({ host: z.string(), before: roles, after: roles })),
  groups: z.array(z.object({ host: z.string(), joined: names, left: names })),
  order: z.array(z.object({ group: z.string(), before: names, after: names })),
  variables: z.array(
    z.object({
      scope: z.enum(['group', 'host']),
      owner: z.string(),
      name: z.string(),
      before: z.unknown().optional(),
      after: z.unknown().optional(),
      at: z.object({ file: z.string(), line: z.number().optional() }),
    }),
  ),
  files: z.object({ added: names, removed: names, changed: names }),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const previewRequestSchema = z.strictObject({
  upload: uploadSchema,
  tag: clusterSettingsSchema.shape.tag,
  treatAs: clusterSettingsSchema.shape.treatAs,
  /** The cluster whose inventory this would replace. */
  cluster: z.uuid().optional(),
  /** Read it as a change's target: a hosts file alone then keeps the cluster's other files. */
  asTarget: z.boolean().optional(),
});
export type PreviewRequest = z.infer<typeof previewRequestSchema>;

/** A cluster that a repository holds, with the settings that its files suggest. */
export const foundClusterSchema = z.object({
  hostsFile: z.string(),
  hostCount: z.number(),
  name: z.string(),
  inventoryPath: z.string(),
  /** `from` is the file or setting that names it. */
  tag: z.object({ tag: z.string(), from: z.string() }).nullable(),
  via: profileSchema.shape.via.nullable(),
  /** Why it cannot be imported. */
  problems: z.array(problemSchema),
});
export type FoundCluster = z.infer<typeof foundClusterSchema>;

export const importPreviewSchema = z.object({
  /** Empty for pasted text, and for the import into a cluster. */
  clusters: z.array(foundClusterSchema),
  candidates: z.array(z.object({ hostsFile: z.string(), hostCount: z.number().optional() })),
  /** The files under `credentials/` and `artifacts/`, which are never imported. */
  skipped: names,
  /** The candidate that was read; null until one of several is chosen. */
  hostsFile: z.string().nullable(),
  /** Why it could not be read. */
  problems: z.array(problemSchema),
  result: z
    .object({ files: names, report: reportSchema, comparison: comparisonSchema.nullable() })
    .nullable(),
});
export type ImportPreview = z.infer<typeof importPreviewSchema>;

export const inventoryRevisionSchema = z.object({
  number: z.number(),
  checksum: z.string(),
  hostsFile: z.string(),
  hostCount: z.number(),
  /** The git commit that it was pushed from. */
  commit: z.string().nullable(),
  /** The change whose end state this is; null for an import. */
  change: z.object({ id: z.string(), number: z.number(), title: z.string() }).nullable(),
  createdBy: personSchema,
  createdAt: instantSchema,
});
export type InventoryRevision = z.infer<typeof inventoryRevisionSchema>;

export const revisionDetailSchema = inventoryRevisionSchema.extend({
  files: names,
  /** Against the revision before; null for the first. */
  comparison: comparisonSchema.nullable(),
});
export type RevisionDetail = z.infer<typeof revisionDetailSchema>;

export const pushReplySchema = revisionDetailSchema.extend({
  /** The running change for whose end the files wait. The revision is then the one still in force. */
  heldFor: z.string().nullable(),
});
export type PushReply = z.infer<typeof pushReplySchema>;

export const etcdStaySchema = z.object({
  host: z.string().nullable(),
  joined: z.object({ revision: z.number(), at: instantSchema }),
  left: z.object({ revision: z.number(), at: instantSchema }).nullable(),
});
export type EtcdStay = z.infer<typeof etcdStaySchema>;

export const releaseSchema = z.object({ tag: z.string(), provisional: z.boolean() });
export type ReleaseChoice = z.infer<typeof releaseSchema>;
