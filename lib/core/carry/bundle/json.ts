import * as z from 'zod';
import { InputError } from '../../model';

export const writeJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const versionSchema = z.object({ formatVersion: z.number() });

/** Reads one of a bundle's JSON files, all of which are at format 1. */
export function readJson<Value>(file: string, text: string, schema: z.ZodType<Value>): Value {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new InputError({ file, cause: 'this is not valid JSON. It may have been cut short' });
  }
  const version = versionSchema.safeParse(json).data?.formatVersion ?? 1;
  if (version > 1) {
    throw new InputError({ file, cause: `its format is ${version}, which needs a newer Quorate` });
  }
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  throw new InputError({ file, cause: `this is malformed: ${z.prettifyError(result.error)}` });
}
