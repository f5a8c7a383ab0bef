import * as z from 'zod';

export const progressSchema = z.object({ stages: z.array(z.string()) });
export type Progress = z.infer<typeof progressSchema>;
