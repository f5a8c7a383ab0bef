// The descriptions here are published, in docs/plan-format.md and the JSON Schema.
import * as z from 'zod';
import { playbookSchema } from './step';

// A leading dash would be read as an option.
const word = z
  .string()
  .max(500)
  .regex(/^[^\s-][^\p{Cc}]*$/u, 'it must be one line that starts with no dash or space');

const pattern = (shape: RegExp, example: string): z.ZodString =>
  z.string().max(500).regex(shape, `it must look like ${example}`);

const MOST_ENTRIES = 50;

/** How a team runs Kubespray. Paths count from the folder in which its commands are run. */
export const profileSchema = z.strictObject({
  via: z.enum(['checkout', 'collection', 'container', 'console']),
  /** The tag, for commands that are not told one. */
  kubespray: word.optional(),
  inventoryPath: word.optional(),
  image: pattern(/^\w[\w.:/@-]*$/, 'quay.io/kubespray/kubespray:v2.30.0').optional(),
  engine: z.enum(['docker', 'podman']).optional(),
  mounts: z
    .array(pattern(/^[^\s:-][^:\p{Cc}]*:\/[^:\p{Cc}]*(:[\w,]+)?$/u, './site:/site:ro'))
    .max(MOST_ENTRIES)
    .optional(),
  playbooks: z.partialRecord(playbookSchema, word).optional(),
  user: word.optional(),
  privateKey: word.optional(),
  bastion: pattern(/^(\w[\w.-]*@)?\w[\w.-]*(:\d{1,5})?$/, 'deploy@jump.example.com:22').optional(),
  vaultPasswordFile: word.optional(),
  vaultId: z.array(word).max(MOST_ENTRIES).optional(),
  askVaultPass: z.boolean().optional(),
  askBecomePass: z.boolean().optional(),
  /** These count from the profile's own folder. */
  extraVars: z.array(word).max(MOST_ENTRIES).optional(),
});
export type Profile = z.infer<typeof profileSchema>;

/** What a runner needs in order to call Ansible as the plan's own commands do. */
export const controllerSchema = z.object({
  launcher: z.array(z.string()).describe('The words before Ansible’s program, if any'),
  adHoc: z.array(z.string()).describe('`ansible all` with its options, up to `--limit`'),
  extraVars: z
    .array(z.object({ path: z.string(), given: z.string() }))
    .describe('Each file’s name in the checksum, and its path from where commands are run'),
  otherSources: z.array(z.string()).describe('Further inventories, which `ansible.cfg` lists'),
});
export type Controller = z.infer<typeof controllerSchema>;

/** The settings of a repository's `ansible.cfg` that change what Ansible reads. */
export interface AnsibleConfig {
  mergesHashes: boolean;
  /** `unset`: it names no cache. `lost`: it names one that does not last from step to step. */
  facts: 'kept' | 'unset' | 'lost';
  /** The inventories that it lists around this one. */
  sources: { before: string[]; after: string[] };
  /** Settings whose effect on variables is not checked. */
  unfollowed: string[];
}
