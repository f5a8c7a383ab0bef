import * as z from 'zod';
import { clusterNameSchema } from './common';

export const searchQuerySchema = z.object({
  q: z
    .string()
    .trim()
    .max(200)
    .regex(/^[^\0]*$/, 'this text cannot be searched for')
    .default(''),
});

export const searchResultSchema = z.object({
  clusters: z.array(clusterNameSchema.extend({ canAuthor: z.boolean() })),
  changes: z.array(
    z.object({ id: z.string(), number: z.number(), title: z.string(), cluster: clusterNameSchema }),
  ),
});
export type SearchResult = z.infer<typeof searchResultSchema>;
