import * as z from 'zod';
import type { EtcdObservation, EvidenceKind, HealthFact, Sighting } from '../../model';
import { etcdClusterOf } from '../endpoints';
import { cutShort } from './faults';

const ID_FIELD = /("(?:ID|cluster_id|member_id|memberID|leader)"\s*:\s*)(\d[\d.eE+]*)/g;
const ALARM_NAMES = ['NONE', 'NOSPACE', 'CORRUPT'];

export function hexOfDecimal(digits: string): string {
  return BigInt(digits).toString(16);
}

export function normalId(hex: string): string {
  return hex.toLowerCase().replace(/^0+(?=.)/, '');
}

/** jq before 1.7 prints what a double holds of an ID: 17 digits, then zeros. */
function looksRounded(digits: string): boolean {
  return digits.length > 17 && digits === String(Number(digits));
}

/** Turns etcd's IDs into hex strings before JSON.parse can round them. */
export function protectIds(text: string): string {
  const ids = [...text.matchAll(ID_FIELD)].map(([, , digits]) => digits!);
  const distinct = [...new Set(ids)].filter((digits) => digits.length > 17);
  if (ids.some((id) => /\D/.test(id)) || (distinct.length > 1 && distinct.every(looksRounded))) {
    throw cutShort('etcd-members', 'its 64-bit IDs have been rounded, as jq does to them');
  }
  return text.replace(
    ID_FIELD,
    (_, key: string, digits: string) => `${key}"${hexOfDecimal(digits)}"`,
  );
}

const id = z
  .string()
  .regex(/^[\da-f]{1,16}$/i)
  .transform(normalId);
const urls = z
  .array(z.string())
  .nullish()
  .transform((list) => list ?? []);
const header = z.object({ cluster_id: id.optional(), member_id: id.optional() });

const memberListSchema = z.object({
  header: header.optional(),
  members: z
    .array(
      z.object({
        ID: id,
        name: z.string().default(''),
        peerURLs: z.array(z.string()).min(1),
        clientURLs: urls,
        isLearner: z.boolean().default(false),
      }),
    )
    .min(1),
});

const healthSchema = z.array(
  z.object({ endpoint: z.string(), health: z.boolean(), error: z.string().optional() }),
);

const statusSchema = z.array(
  z.object({
    Endpoint: z.string(),
    Status: z.object({
      header: header.extend({ member_id: id }),
      version: z.string(),
      dbSize: z.number().default(0),
      leader: id.optional(),
      errors: urls,
    }),
  }),
);

const alarmListSchema = z.strictObject({
  header: header.optional(),
  alarms: z
    .array(z.object({ memberID: id.optional(), alarm: z.union([z.number(), z.string()]) }))
    .default([]),
});

export function healthFact(endpoint: string, healthy: boolean, error = ''): HealthFact {
  // From 3.5 on, an alarm marks every member unhealthy although each has committed the proposal.
  const onlyAlarmed = /^(failed to commit proposal: )?Active Alarm/.test(error);
  return {
    endpoint,
    healthy: healthy || onlyAlarmed,
    ...(error && { error: error.slice(0, 200) }),
  };
}

function fields<Parsed>(schema: z.ZodType<Parsed>, json: unknown, kind: EvidenceKind): Parsed {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  throw cutShort(
    kind,
    `${result.error.issues[0]!.path.join('.')} is missing or not as etcdctl prints it`,
  );
}

function memberList(json: unknown): Sighting<EtcdObservation> {
  const list = fields(memberListSchema, json, 'etcd-members');
  const items = list.members.map((member) => ({
    id: member.ID,
    name: member.name,
    peerUrls: member.peerURLs,
    clientUrls: member.clientURLs,
    learner: member.isLearner,
  }));
  const cluster = etcdClusterOf(items.flatMap(({ peerUrls }) => peerUrls));
  return { kind: 'etcd-members', cluster, clusterId: list.header?.cluster_id, items };
}

function endpointHealth(json: unknown): Sighting<EtcdObservation>[] {
  return fields(healthSchema, json, 'etcd-health').map(({ endpoint, health, error }) => ({
    kind: 'etcd-health',
    cluster: etcdClusterOf([endpoint]),
    items: [healthFact(endpoint, health, error)],
  }));
}

function endpointStatus(json: unknown): Sighting<EtcdObservation>[] {
  return fields(statusSchema, json, 'etcd-status').map(({ Endpoint, Status }) => ({
    kind: 'etcd-status',
    cluster: etcdClusterOf([Endpoint]),
    clusterId: Status.header.cluster_id,
    items: [
      {
        endpoint: Endpoint,
        id: Status.header.member_id,
        version: Status.version,
        dbBytes: Status.dbSize,
        leader: Status.leader === Status.header.member_id,
        errors: Status.errors,
      },
    ],
  }));
}

function alarmList(json: unknown, wasAsked: boolean): Sighting<EtcdObservation>[] {
  const list = alarmListSchema.safeParse(json).data;
  if (!list || (!list.header && list.alarms.length === 0 && !wasAsked)) return [];
  const items = list.alarms.map(({ memberID, alarm }) => ({
    member: memberID ?? null,
    alarm: typeof alarm === 'string' ? alarm : (ALARM_NAMES[alarm] ?? `alarm ${alarm}`),
  }));
  return [{ kind: 'etcd-alarms', cluster: null, clusterId: list.header?.cluster_id, items }];
}

/** Reads `-w json` output whose IDs went through `protectIds`. Empty for other JSON. */
export function readEtcdJson(json: object, askedForAlarms: boolean): Sighting<EtcdObservation>[] {
  if (!Array.isArray(json)) {
    return 'members' in json ? [memberList(json)] : alarmList(json, askedForAlarms);
  }
  const first: unknown = json[0];
  if (typeof first !== 'object' || first === null) return [];
  if ('Endpoint' in first) return endpointStatus(json);
  return 'endpoint' in first ? endpointHealth(json) : [];
}
