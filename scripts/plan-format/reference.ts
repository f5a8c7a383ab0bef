// The plan's JSON Schema, and the page that is written from it.
import { format, resolveConfig } from 'prettier';
import * as z from 'zod';
import { planSchema } from '@/lib/core/model';

type Schema = z.core.JSONSchema.JSONSchema;

/** Described as input, which leaves objects open: later releases may add fields. */
const schema: Schema = {
  title: 'A Quorate plan, format 1',
  ...z.toJSONSchema(planSchema, { io: 'input' }),
};

const fieldsOf = ({ properties = {} }: Schema): Record<string, Schema> =>
  properties as Record<string, Schema>;

function typeOf(field: Schema): string {
  if (field.enum) return field.enum.map((value) => `\`${value}\``).join(', ');
  if (field.type === 'array') return `list of ${typeOf(field.items as Schema)}`;
  return field.oneOf ? 'object, see below' : String(field.type);
}

function item(name: unknown, details: string, meaning: string | undefined): string {
  return `- \`${name}\`${details && ` (${details})`}${meaning ? `: ${meaning}` : ''}`;
}

function fieldList(owner: Schema, names: string[]): string {
  const items = names.map((name) => {
    const field = fieldsOf(owner)[name]!;
    const optional = owner.required?.includes(name) ? '' : ', optional';
    return item(name, typeOf(field) + optional, field.description);
  });
  return items.join('\n');
}

function variantList({ oneOf = [] }: Schema, tag: string): string {
  const items = oneOf.map((variant) => {
    const { [tag]: name, ...others } = fieldsOf(variant);
    const fields = Object.keys(others).map((field) => `\`${field}\``);
    return item(`${tag}: ${name!.const}`, fields.join(', '), variant.description);
  });
  return items.join('\n');
}

function page(): string {
  const kinds = (fieldsOf(schema).steps!.items as Schema).oneOf!;
  const kindNamed = (name: string): Schema =>
    kinds.find((kind) => fieldsOf(kind).kind!.const === name)!;
  const manual = kindNamed('manual');
  const shared = Object.keys(fieldsOf(manual));
  const sections = kinds.flatMap((kind) => {
    const own = Object.keys(fieldsOf(kind)).filter((name) => !shared.includes(name));
    const heading = `## \`kind: ${fieldsOf(kind).kind!.const}\``;
    return [heading, `${kind.description}.`, own.length > 0 ? fieldList(kind, own) : ''];
  });
  return [
    '# Plan steps',
    '`npm run docs:plan-format` writes this page and the [JSON Schema](plan.schema.json) of a whole plan\nfrom the types that Quorate uses. Later releases may add fields. The plan’s other fields are in\n[cli.md](cli.md#the-plan).',
    '## Every step',
    fieldList(
      manual,
      shared.filter((name) => name !== 'kind'),
    ),
    ...sections,
    '## `where`',
    variantList(fieldsOf(manual).where!, 'on'),
    '## `expectation`',
    variantList(fieldsOf(kindNamed('check')).expectation!, 'type'),
  ].join('\n\n');
}

/** Each published file's text, by its path. */
export async function planFormatFiles(): Promise<[string, string][]> {
  const files = { 'docs/plan.schema.json': JSON.stringify(schema), 'docs/plan-format.md': page() };
  return Promise.all(
    Object.entries(files).map(async ([filepath, text]): Promise<[string, string]> => [
      filepath,
      await format(text, { ...(await resolveConfig(filepath)), filepath }),
    ]),
  );
}
