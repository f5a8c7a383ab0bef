import type { z } from 'zod';
import type { User } from '@/lib/contract/accounts';
import type { Permission } from '../permissions';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & ParamsOf<Rest>
  : unknown;

/** A reply that is not JSON. Without a `name` the browser shows it instead of saving it. */
export interface FileReply {
  name?: string;
  type: string;
  content: string | Uint8Array | ReadableStream<Uint8Array>;
}

/** A body that can be read once, in one of three ways, and only up to its limit. */
export interface RawBody {
  chunks(): AsyncGenerator<Uint8Array>;
  bytes(): Promise<Buffer>;
  text(): Promise<string>;
}

export interface Redirect {
  location: string;
}

export interface Context<Params, Query, Body, Caller> {
  params: Params;
  query: Query;
  body: Body;
  /** The body of a route that `consumes`. */
  raw: RawBody;
  user: Caller;
  request: Request;
  /** Adds the cookies that these headers set to the reply. */
  setCookies(headers: Headers): void;
}

interface Definition<Path, Access, Query, Body, Reply> {
  summary: string;
  access: Access;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Also takes a text/plain body, as the value of this field of `body`. */
  textField?: keyof Body & string;
  /** The media types of a body that is not JSON, in place of `body`. */
  consumes?: string[];
  /** The body may carry a whole inventory. */
  large?: boolean;
  /** Though not a GET, it is also for an archived cluster and its changes. */
  whenArchived?: boolean;
  /** A JSON reply's schema. */
  reply?: z.ZodType<Reply>;
  /** The media types of a `FileReply`. */
  produces?: string[];
  /** With 303, `handle` returns a `Redirect`. */
  status?: 201 | 303;
  handle(
    context: Context<ParamsOf<Path>, Query, Body, Access extends 'public' ? null : User>,
  ): Promise<NoInfer<Reply>> | NoInfer<Reply>;
}

export interface Route extends Omit<
  Definition<string, Permission | 'public', unknown, unknown, unknown>,
  'handle' | 'textField'
> {
  textField?: string;
  method: Method;
  /** Below /api/v1, with `{name}` for each parameter. */
  path: string;
  handle(context: Context<unknown, unknown, unknown, User | null>): unknown;
}

/** One definition gives a route its permission check, its parsing and its OpenAPI entry. */
export function route<
  Path extends string,
  Access extends Permission | 'public',
  Query = undefined,
  Body = undefined,
  Reply = FileReply | Redirect,
>(method: Method, path: Path, definition: Definition<Path, Access, Query, Body, Reply>): Route {
  return { method, path, ...definition } as Route;
}
