import * as z from 'zod';

// These cannot occur in an inventory name, or would make a host pattern of it.
const UNUSABLE_IN_NAME = /[\s\p{Cc}\p{Cf},:!&*?~@[\]{}=#;'"`$\\/|<>()]|^-/u;

const nameSchema = (what: string): z.ZodString =>
  z
    .string()
    .min(1, `a ${what} name is needed`)
    .max(253)
    .refine((name) => !UNUSABLE_IN_NAME.test(name), {
      error: (issue) =>
        `${JSON.stringify(issue.input)} cannot be a ${what} name: it holds a space or a character that means something to Ansible or the shell`,
    });

export const hostNameSchema = nameSchema('host');

export const groupNameSchema = nameSchema('group');

export const varsSchema = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/, 'a variable name takes letters, digits and _ only'),
  z.json().meta({ id: 'Json' }),
);
