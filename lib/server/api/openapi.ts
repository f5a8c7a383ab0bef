import * as z from 'zod';
import { errorReplySchema } from '@/lib/contract/common';
import { acceptedTypes } from './request';
import type { Route } from './route';

type Description = Record<string, unknown>;

/** Schemas that others refer to by their `id`. */
const definitions: Description = {};

/** Described as input, which leaves objects open: later versions may add fields to a reply. */
function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const text = JSON.stringify(z.toJSONSchema(schema, { io: 'input' }));
  const { $schema, $defs, ...described }: z.core.JSONSchema.BaseSchema = JSON.parse(
    text.replaceAll('"#/$defs/', '"#/components/schemas/'),
  );
  Object.assign(definitions, $defs);
  return described;
}

const jsonContent = (schema: unknown): Description => ({ 'application/json': { schema } });

function parameters({ path, query }: Route): Description[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const { properties = {}, required = [] } = query ? jsonSchema(query) : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

function requestBody(route: Route): Description | undefined {
  const { body } = route;
  const content = acceptedTypes(route).map((type) => [
    type,
    { schema: body && type === 'application/json' ? jsonSchema(body) : { type: 'string' } },
  ]);
  return content.length > 0 ? { required: true, content: Object.fromEntries(content) } : undefined;
}

/** Any one of the entries lets the caller in. */
function security({ access }: Route): Description[] {
  if (access === 'public') return [];
  return [{ session: [] }, ...access.scopes.map((scope) => ({ token: [scope] }))];
}

/** `GET /clusters/{id}/report` gives `getClustersByIdReport`. */
function operationId({ method, path }: Route): string {
  const words = path.replaceAll('{', 'by-').match(/[a-z\d]+/gi) ?? [];
  return (
    method.toLowerCase() +
    words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('')
  );
}

function operation(route: Route): Description {
  const { summary, reply, produces = [], status = 200 } = route;
  const content = reply
    ? jsonContent(jsonSchema(reply))
    : Object.fromEntries(produces.map((type) => [type, {}]));
  return {
    summary,
    operationId: operationId(route),
    tags: [route.path.split('/')[1]],
    security: security(route),
    parameters: parameters(route),
    requestBody: requestBody(route),
    responses: {
      [status]: { description: 'Success', content },
      default: {
        description: 'Failure',
        content: jsonContent({ $ref: '#/components/schemas/Error' }),
      },
    },
  };
}

export function openApiDocument(routes: Route[]): Description {
  const paths: Record<string, Description> = {};
  for (const route of routes) {
    (paths[route.path] ??= {})[route.method.toLowerCase()] = operation(route);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Quorate', version: '1' },
    servers: [{ url: '/api/v1' }],
    paths,
    components: {
      schemas: { Error: jsonSchema(errorReplySchema), ...definitions },
      securitySchemes: {
        session: { type: 'apiKey', in: 'cookie', name: 'quorate.session_token' },
        token: { type: 'http', scheme: 'bearer' },
      },
    },
  };
}
