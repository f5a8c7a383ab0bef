import * as z from 'zod';

export const encodingSchema = z.enum(['utf-8', 'utf-8-bom', 'utf-16le', 'utf-16be', 'latin1']);
export type Encoding = z.infer<typeof encodingSchema>;

/** A user's file. `text` keeps its line ends, and with `encoding` it gives back the same bytes. */
export const sourceFileSchema = z.object({
  /** Relative to the folder of the hosts file, with forward slashes. */
  path: z.string(),
  text: z.string(),
  encoding: encodingSchema,
});
export type SourceFile = z.infer<typeof sourceFileSchema>;

/** A hosts file with the `group_vars/` and `host_vars/` beside it. */
export const inventorySourceSchema = z.object({
  /** The `path` of the hosts file among `files`. */
  hostsFile: z.string(),
  files: z.array(sourceFileSchema),
  /** The paths of variable files that were left out for their misspelt extension. */
  ignored: z.array(z.string()).optional(),
});
export type InventorySource = z.infer<typeof inventorySourceSchema>;

/** A file as it was uploaded or read from disk. */
export interface RawFile {
  path: string;
  bytes: Uint8Array;
}
