// What node.sh does at a worker's console. The descriptions here are published, in the JSON Schema.
import * as z from 'zod';
import type { Profile } from './profile';

export const hasNoSsh = ({ profile }: { profile?: Profile }): boolean => profile?.via === 'console';

/** Where things lie on a worker that is worked on from its console. */
export const AT_THE_NODE = {
  bundle: '/root/quorate',
  script: 'node.sh',
  siteKey: '/root/site.pem',
  copyOf: (host: string): string => `/root/${host}.copy`,
  journalOf: (host: string): string => `/root/${host}.journal.jsonl`,
} as const;

export const NODE_VERBS = ['copy', 'join', 'leave'] as const;
export type NodeVerb = (typeof NODE_VERBS)[number];

const texts = z.array(z.string());

const downloadSchema = z
  .object({
    url: z.string().describe('THE_ARCHITECTURE stands for amd64, and THE_MACHINE for x86_64'),
    inMirror: z.string().describe('Its path in the folder of a prepared mirror'),
    program: z.string().describe('Where it is installed; of an archive, the main program'),
    insecure: z.boolean().describe('The server’s certificate is not checked').optional(),
    archive: z
      .enum(['own', 'shared'])
      .describe('`shared`: a network plugin may have replaced some of its programs')
      .optional(),
  })
  .describe('It is installed only if it equals the program on the worker that was copied');
export type NodeDownload = z.infer<typeof downloadSchema>;

const copySchema = z
  .object({
    path: z.string(),
    optional: z.boolean().describe('Only some workers have it').optional(),
    ifItHolds: z.string().describe('Kubespray’s mark, without which it is left').optional(),
  })
  .describe('A file or a folder, from the worker that was copied');
export type NodeCopy = z.infer<typeof copySchema>;

const installs = { downloads: z.array(downloadSchema), copies: z.array(copySchema) };

function step<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  description: string,
  shape: Shape,
): z.ZodObject<z.util.Writeable<{ type: z.ZodLiteral<Type> } & Shape>> {
  return z.object({ type: z.literal(type), ...shape }).describe(description);
}

export const nodeStepSchema = z.discriminatedUnion('type', [
  step('copy', 'Packs these files, the checksums of the programs, and which packages are there', {
    paths: texts,
    programFolders: texts,
    packages: texts,
  }),
  step('fit', 'The machine is fresh, and has the system of the worker that was copied', {
    memoryMb: z.number(),
  }),
  step('mirror', 'Asks the mirrors for each file and image', {
    servers: z.array(
      z.object({
        origin: z.string(),
        paths: texts,
        repositories: texts,
        needsLogin: z.boolean(),
        skipsVerification: z.boolean(),
        fallsBackToHttp: z.boolean(),
      }),
    ),
  }),
  step('packages', 'Installs those of them that the copied worker has', { names: texts }),
  step('system', 'The host name, the owner of the folders, SELinux and /etc/hosts', {
    setsHostname: z.boolean(),
    owner: z.string(),
    group: z.string(),
  }),
  step('swap', 'Turns it off for good', {}),
  step('modules', 'Loads them, and names each in its `file` for the next boot', {
    modules: z.array(
      z.object({
        name: z.string(),
        parameters: z.string().optional(),
        file: z.string().optional(),
        optional: z.boolean().optional(),
      }),
    ),
  }),
  step('sysctls', 'Sets them now and in `file`', {
    file: z.string(),
    values: z.array(
      z.object({ name: z.string(), value: z.string(), optional: z.boolean().optional() }),
    ),
  }),
  step('files', 'Installs them. The `services` are then due a restart if anything changed', {
    folders: z.array(z.object({ path: z.string(), owner: z.string() })),
    links: z.array(z.object({ path: z.string(), to: z.string() })),
    ...installs,
    services: texts,
  }),
  step('services', 'Restarts those that are due it', { names: texts }),
  step('runtime', 'Installs and starts containerd, with the images of a carried mirror', {
    ...installs,
    ctr: z.string(),
  }),
  step('api-proxy', 'Installs the proxy’s pod, if the copy lists exactly these servers', {
    config: z.string(),
    manifest: z.string(),
    servers: texts.nullable().describe('Null where only the hosts’ facts would tell'),
  }),
  step('join', 'Asks for a token, and runs `kubeadm join`', {
    criSocket: z.string(),
    ignoredErrors: texts,
    skippedPhases: texts,
  }),
  step('wait', 'Until the Node is Ready', { seconds: z.number() }),
  step('reset', 'Stops the pods and the services, and deletes these paths', { paths: texts }),
]);
export type NodeStep = z.infer<typeof nodeStepSchema>;
export type NodeStepOf<Type extends NodeStep['type']> = Extract<NodeStep, { type: Type }>;

const nodeHostSchema = z.object({
  host: z.string(),
  step: z.string().describe('The `id` of the plan’s step. A backout has none').optional(),
  nodeName: z.string(),
  ip: z.string().describe('Without it, the address of the default route').optional(),
  sshHost: z.string().describe('Without `ip`, this or its name tells the machine'),
});
export type NodeHost = z.infer<typeof nodeHostSchema>;

export const nodeJobSchema = z
  .object({
    verb: z.enum(NODE_VERBS),
    like: z.string().describe('For a join, the worker that was copied').optional(),
    hosts: z.array(nodeHostSchema),
    folders: z.object({ programs: z.string(), config: z.string(), certificates: z.string() }),
    steps: z.array(nodeStepSchema).describe('Each looks before it acts'),
  })
  .describe('What `node.sh VERB HOST` does on each of these hosts');
export type NodeJob = z.infer<typeof nodeJobSchema>;
