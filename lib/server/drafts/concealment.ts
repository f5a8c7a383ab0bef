// The editor has to get its fields back, and no reply may hold a secret. So each secret becomes a
// token such as <secret:3fa9c1d27b04>, which is swapped back only to plan.
import * as z from 'zod';
import { draftSchema, type Draft } from '@/lib/contract/draft';
import { MASK, isSecretName, maskText } from '@/lib/core/secrets';
import { fingerprint } from '../encryption';

export const TOKEN = /<secret:[0-9a-f]{12}>/g;
const LINE = /[^\r\n]+/g;
const SEPARATOR = /[,;\t|]/;
const SEPARATED_CELL = /[^,;\t|]*[,;\t|]?/g;
const SPACED_CELL = /\s*\S+\s*|\s+/g;

/** A draft with tokens, and what each stands for. This is what is sealed and stored. */
export const storedDraftSchema = z.object({
  draft: draftSchema,
  secrets: z.record(z.string(), z.string()),
  writer: z.string().optional(),
});
export type StoredDraft = z.infer<typeof storedDraftSchema>;
export type Secrets = StoredDraft['secrets'];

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

/** Adds each secret that it hides to `secrets`. */
export function concealText(text: string, secrets: Secrets): string {
  const masked = maskText(text).match(LINE) ?? [];
  let index = 0;
  return text.replace(LINE, (line) => concealLine(line, masked[index++] ?? MASK, secrets));
}

/** In a table, a secret's name is in the header. Each later row is hidden from that column on. */
function concealTable(text: string, secrets: Secrets): string {
  let column = -1;
  return text.replace(LINE, (line) => {
    const cells = line.match(SEPARATOR.test(line) ? SEPARATED_CELL : SPACED_CELL) ?? [];
    if (column < 0) {
      column = cells.findIndex((cell) => isSecretName(cell.replace(/^\W+|\W+$/g, '')));
      return concealText(line, secrets);
    }
    const hidden = cells.slice(column).join('');
    return cells.slice(0, column).join('') + (hidden && tokenFor(hidden, secrets));
  });
}

export function reveal(text: string, secrets: Secrets): string {
  return text.replace(TOKEN, (token) => secrets[token] ?? token);
}

type Rewrite = (text: string) => string;

function rewriteFields(draft: Draft, text: Rewrite, table: Rewrite): Draft {
  return {
    ...draft,
    operations: draft.operations.map((operation) => ({
      ...operation,
      ...('vars' in operation && { vars: text(operation.vars) }),
      ...('list' in operation && { list: table(operation.list) }),
    })),
    steps:
      draft.steps?.map((step) => ({
        ...step,
        ...('run' in step && { run: text(step.run) }),
        ...('hosts' in step && { hosts: text(step.hosts) }),
      })) ?? null,
  };
}

export function revealDraft({ draft, secrets }: StoredDraft): Draft {
  const rewrite: Rewrite = (text) => reveal(text, secrets);
  return rewriteFields(draft, rewrite, rewrite);
}

/** `known` explains the tokens that the editor was given earlier. */
export function concealDraft(typed: Draft, known: Secrets): StoredDraft {
  const secrets: Secrets = {};
  const draft = rewriteFields(
    revealDraft({ draft: typed, secrets: known }),
    (text) => concealText(text, secrets),
    (text) => concealTable(text, secrets),
  );
  // A token that was cut in one save may be pasted back in the next.
  return { draft, secrets: { ...known, ...secrets } };
}
