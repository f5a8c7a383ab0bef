import { z } from 'zod';
import { errorReplySchema } from '@/lib/contract/common';
import type { Route } from './route';

type Description = Record<string, unknown>;

/** Described as input, which leaves objects open: later versions may add fields to a reply. */
function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, { io: 'input' });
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

function operation(route: Route): Description {
  const { summary, access, body, reply, produces = [], status = 200 } = route;
  const content = reply
    ? jsonContent(jsonSchema(reply))
    : Object.fromEntries(produces.map((type) => [type, {}]));
  return {
    summary,
    security: access === 'public' ? [] : [{ session: [] }],
    parameters: parameters(route),
    requestBody: body && { required: true, content: jsonContent(jsonSchema(body)) },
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
      schemas: { Error: jsonSchema(errorReplySchema) },
      securitySchemes: { session: { type: 'apiKey', in: 'cookie', name: 'quorate.session_token' } },
    },
  };
}
