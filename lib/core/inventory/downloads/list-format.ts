// What `mirror list --json` prints, and `mirror check` and `mirror prepare` read.
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { InputError } from '../../model';
import { parseImageName } from './image-name';

export const webUrlSchema = z
  .string()
  .refine((url) => /^https?:\/\/\S+$/.test(url) && URL.canParse(url), 'this is no HTTP URL');

export const imageNameSchema = z.string().refine(parseImageName, 'this is no image’s name');

const CHECKSUM = /^(?:sha256:[\da-f]{64}|sha512:[\da-f]{128}|sha1:[\da-f]{40}|md5:[\da-f]{32})$/;
export const checksumSchema = z
  .string()
  .toLowerCase()
  .regex(CHECKSUM, 'this is no checksum, such as sha256: and 64 hex digits');

const shared = {
  hosts: z.array(z.string()).optional(),
  /** The inventory logs in for it. */
  needsLogin: z.boolean().optional(),
  /** The inventory turns the check of its server's certificate off. */
  insecure: z.boolean().optional(),
};

const fileSchema = z.object({
  url: webUrlSchema,
  checksum: checksumSchema.nullish(),
  /** Where Kubespray would get it, if the inventory had not moved it. */
  upstream: webUrlSchema.optional(),
  /** The variable that holds its URL, where setting `github_url` and its like would not move it. */
  variable: z.string().regex(/^\w+$/).optional(),
  ...shared,
});
export type ListedFile = z.infer<typeof fileSchema>;

const imageSchema = z.object({
  name: imageNameSchema,
  upstream: imageNameSchema.optional(),
  /** Such as `linux/arm64`. Without it, all that the image has. */
  platforms: z
    .array(z.string().regex(/^\w+\/\w+(\/\w+)?$/))
    .min(1)
    .optional(),
  /** The URLs at which the runtime looks for the repository, where its name does not tell. */
  endpoints: z.array(webUrlSchema).min(1).optional(),
  /** The runtime trusts a CA for it that the host's other programs may not. */
  ownCa: z.boolean().optional(),
  ...shared,
});
export type ListedImage = z.infer<typeof imageSchema>;

const packageSchema = z.object({ name: z.string(), hosts: shared.hosts });
export type ListedPackage = z.infer<typeof packageSchema>;

const gapSchema = z.object({
  /** A `download` is one of Kubespray's own files or images, without which the list is not whole. */
  kind: z.enum(['download', 'checksum', 'package', 'add-on']),
  name: z.string(),
  reason: z.string(),
  hosts: shared.hosts,
});
export type Gap = z.infer<typeof gapSchema>;

const listSchema = z
  .object({
    files: z.array(fileSchema).optional(),
    images: z.array(imageSchema).optional(),
    packages: z
      .array(z.union([packageSchema, z.string().transform((name) => ({ name }))]))
      .default([]),
    unknown: z.array(gapSchema).default([]),
    assumptions: z.array(z.string()).default([]),
  })
  .refine(({ files, images }) => files ?? images, 'this has neither "files" nor "images"');

export interface MirrorList {
  files: ListedFile[];
  images: ListedImage[];
  packages: ListedPackage[];
  unknown: Gap[];
  assumptions: string[];
}

export function readJsonAs<Value>(schema: z.ZodType<Value>, text: string, file: string): Value {
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\ufeff/, ''));
  } catch {
    throw new InputError({ file, cause: 'this is not valid JSON. It may have been cut short' });
  }
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  throw new InputError(
    result.error.issues.slice(0, 10).map(({ path, message }) => ({
      file,
      cause: path.length > 0 ? `${toDotPath(path)}: ${message}` : message,
    })),
  );
}

export function readMirrorList(text: string, file: string): MirrorList {
  const { files = [], images = [], ...rest } = readJsonAs(listSchema, text, file);
  return { files, images, ...rest };
}
