import * as z from 'zod';
import { policySchema } from '@/lib/core/model';
import { versionSchema } from './common';
import { newPolicySchema } from './review';

export const savedPolicySchema = policySchema.extend({ version: versionSchema });
export type SavedPolicy = z.infer<typeof savedPolicySchema>;

export const policySaveSchema = newPolicySchema.safeExtend({ version: versionSchema.optional() });
export type PolicySave = z.infer<typeof policySaveSchema>;
