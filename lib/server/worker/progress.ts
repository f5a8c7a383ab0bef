import { workerPool } from './jobs';

export const senderOf = ({ headers }: Request): string =>
  `${headers.get('authorization')} ${headers.get('cookie')}`;

/** How far the long requests of the same session or token have got. */
export function progressFor(request: Request): string[] {
  return workerPool()?.stages(senderOf(request)) ?? [];
}
