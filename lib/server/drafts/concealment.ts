// The editor has to get its fields back, and no reply may hold a secret. So each secret in inventory
// text becomes a token such as <secret:3fa9c1d27b04>, which is swapped back only to plan. Commands
// and prose are never rewritten.
import * as z from 'zod';
import { draftSchema, type Draft } from '@/lib/contract/draft';
import {
  countTogether,
  isSecretName,
  MASK,
  readInventory,
  Secrets as InventorySecrets,
  secretsOf,
  shownText,
  textFile,
  type Audience,
} from '@/lib/core/inventory';
import { InputError, type Inventory, type SourceFile } from '@/lib/core/model';
import { fingerprint } from '../encryption';
import { hostsTextOf } from './rebase-hosts';

export const TOKEN = /<secret:[0-9a-f]{12}>/g;
const LINE = /[^\r\n]+/g;
const SEPARATOR = /[,;\t|]/;
const SEPARATED_CELL = /[^,;\t|]*[,;\t|]?/g;
const SPACED_CELL = /\s*\S+\s*|\s+/g;

const sealedSchema = z.object({
  /** Absent from drafts whose commands have tokens too. */
  format: z.literal(2).optional(),
  draft: draftSchema,
  secrets: z.record(z.string(), z.string()),
  writer: z.string().optional(),
});
/** A draft with tokens, and what each stands for. This is what is sealed and stored. */
export type StoredDraft = z.infer<typeof sealedSchema>;
export type Secrets = StoredDraft['secrets'];

export const storedDraftSchema = sealedSchema.transform((stored): StoredDraft => {
  if (stored.format) return stored;
  const steps = stored.draft.steps?.map((step) =>
    step.type === 'run' ? { ...step, run: reveal(step.run, stored.secrets) } : step,
  );
  return { ...stored, format: 2, draft: { ...stored.draft, steps: steps ?? null } };
});

function tokenFor(secret: string, secrets: Secrets): string {
  // A token whose secret is not known here stays as it is, to be reported.
  if (secret.match(TOKEN)?.[0] === secret) return secret;
  const token = `<secret:${fingerprint('draft-secret', secret).slice(0, 12)}>`;
  secrets[token] = secret;
  return token;
}

/** Puts a token wherever `masked` has a mask. */
function concealLine(line: string, masked: string, secrets: Secrets): string {
  if (line === masked) return line;
  const [head = '', ...rest] = masked.split(MASK);
  let concealed = head;
  let from = head.length;
  rest.forEach((piece, index) => {
    const to = index === rest.length - 1 ? line.length - piece.length : line.indexOf(piece, from);
    concealed += tokenFor(line.slice(from, to), secrets) + piece;
    from = to + piece.length;
  });
  return reveal(concealed, secrets) === line ? concealed : tokenFor(line, secrets);
}

/** Adds each secret that it hides to `secrets`. `masked` is the text with its secrets masked. */
function concealText(text: string, masked: string, secrets: Secrets): string {
  const lines = masked.match(LINE) ?? [];
  let index = 0;
  return text.replace(LINE, (line) => concealLine(line, lines[index++] ?? MASK, secrets));
}

/** Who reads a draft, and the inventories whose secrets are hidden wherever they turn up in it. */
export interface Reader {
  audience: Audience;
  inventories: readonly Inventory[];
}

/** In a table, a secret's name is in the header. Each later row is hidden from that column on. */
function concealTable(text: string, secrets: Secrets, { audience, inventories }: Reader): string {
  const known = new InventorySecrets(inventories);
  const isHidden = (name: string, column: number): boolean =>
    isSecretName(name) ||
    (name !== '' && column > 0 && known.maskVariable(name, 'text', audience) === MASK);
  let column = -1;
  return text.replace(LINE, (line) => {
    const cells = line.match(SEPARATOR.test(line) ? SEPARATED_CELL : SPACED_CELL) ?? [];
    if (column < 0) {
      column = cells.findIndex((cell, index) => isHidden(cell.replace(/^\W+|\W+$/g, ''), index));
      return concealText(line, known.mask(line), secrets);
    }
    const [open, hidden] = [cells.slice(0, column).join(''), cells.slice(column).join('')];
    return concealText(open, known.mask(open), secrets) + (hidden && tokenFor(hidden, secrets));
  });
}

export function reveal(text: string, secrets: Secrets): string {
  return text.replace(TOKEN, (token) => secrets[token] ?? token);
}

/** The text is for `audience`. The secrets explain the tokens that any audience is given. */
export function concealHostsFile(
  inventory: Inventory,
  audience: Audience = 'owner',
): { text: string; secrets: Secrets } {
  const file = textFile(inventory.source.hostsFile, hostsTextOf(inventory));
  const secrets: Secrets = {};
  const textFor = (reader: Audience): string =>
    concealText(file.text, shownText(inventory, file, secretsOf(inventory), reader), secrets);
  const texts = { owner: textFor('owner'), viewer: textFor('viewer') };
  return { text: texts[audience], secrets };
}

type Rewrite = (text: string, field: 'vars' | 'list' | 'hosts') => string;

function rewriteFields(draft: Draft, rewrite: Rewrite): Draft {
  return {
    ...draft,
    operations: draft.operations.map((operation) => ({
      ...operation,
      ...('vars' in operation && { vars: rewrite(operation.vars, 'vars') }),
      ...('list' in operation && { list: rewrite(operation.list, 'list') }),
    })),
    steps:
      draft.steps?.map((step) =>
        step.type === 'hosts' ? { ...step, hosts: rewrite(step.hosts, 'hosts') } : step,
      ) ?? null,
  };
}

export function revealDraft({ draft, secrets }: StoredDraft): Draft {
  return rewriteFields(draft, (text) => reveal(text, secrets));
}

/** Undefined for files that cannot be read, as while they are being typed. */
function readable(files: SourceFile[]): Inventory | undefined {
  try {
    return readInventory({ hostsFile: files[0]!.path, files });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The field is read as an inventory of its own, in which references and aliases can be followed. */
function maskField(
  text: string,
  field: 'vars' | 'hosts',
  { audience, inventories }: Reader,
): string {
  const hostsFile = (field === 'hosts' && inventories[0]?.source.hostsFile) || 'hosts.ini';
  const file = textFile(field === 'hosts' ? hostsFile : 'host_vars/new.yml', text);
  const own = readable(field === 'hosts' ? [file] : [textFile(hostsFile, 'new\n'), file]);
  const secrets = new InventorySecrets(own ? [...inventories, own] : inventories);
  if (own) return shownText(own, file, secrets, audience);
  return audience === 'owner' ? secrets.mask(text) : text.replace(LINE, MASK);
}

/** `known` explains the tokens that the editor was given earlier. */
export function concealDraft(
  typed: Draft,
  known: Secrets,
  reader: Reader = { audience: 'owner', inventories: [] },
): StoredDraft {
  const secrets: Secrets = {};
  const conceal: Rewrite = (text, field) => {
    if (!text) return text;
    if (field === 'list') return concealTable(text, secrets, reader);
    return concealText(text, maskField(text, field, reader), secrets);
  };
  const revealed = revealDraft({ draft: typed, secrets: known });
  const draft = countTogether(() => rewriteFields(revealed, conceal));
  // A token that was cut in one save may be pasted back in the next.
  return { format: 2, draft, secrets: { ...known, ...secrets } };
}
