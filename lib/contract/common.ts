// lib/contract holds the API's requests and replies, shared by the server and the pages.
import * as z from 'zod';

export const problemSchema = z.object({
  cause: z.string(),
  /** Names the unmet condition of a gate. */
  code: z.string().optional(),
  /** The request's field, or the key of the draft's operation or step. */
  field: z.string().optional(),
  file: z.string().optional(),
  line: z.number().optional(),
});
export type ApiProblem = z.infer<typeof problemSchema>;

export const errorReplySchema = z.object({
  error: z.object({ code: z.string(), message: z.string(), problems: z.array(problemSchema) }),
});
export type ErrorReply = z.infer<typeof errorReplySchema>;

export const okSchema = z.object({ ok: z.literal(true) });
export const instantSchema = z.iso.datetime();
export const personSchema = z.object({ id: z.string(), name: z.string() });
export type Person = z.infer<typeof personSchema>;

/** Rises with each save. A save that names an older one is refused with `version-conflict`. */
export const versionSchema = z.number().int();

export const idSchema = z.string().regex(/^[\w-]{1,64}$/, 'this is not an ID');
export const clusterNameSchema = z.object({ id: z.string(), name: z.string() });
export type ClusterName = z.infer<typeof clusterNameSchema>;

/** One line of text that a person typed. */
export const lineSchema = (what: string, max = 200): z.ZodString =>
  z
    .string()
    .trim()
    .min(1, `${what} is needed`)
    .max(max, `${what} can have at most ${max} characters`)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, `${what} cannot hold control characters`);

/** Postgres cannot store a NUL in text. */
export const proseSchema = z
  .string()
  .trim()
  .max(20_000)
  .regex(/^[^\0\p{Cs}]*$/u, 'this text holds a character that cannot be stored');

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  /** The `nextCursor` of the page before. */
  cursor: z
    .string()
    .regex(/^[\w-]+$/, 'this is not a cursor from an earlier page')
    .optional(),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

export interface Page<T> {
  items: T[];
  nextCursor: string | null;
}

export const pageOf = <T>(item: z.ZodType<T>): z.ZodType<Page<T>> =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });
