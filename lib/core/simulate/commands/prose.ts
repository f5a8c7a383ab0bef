// What a person does cannot be followed. Their words are read once, here.
import type { Action, Precaution } from '../../model';
import { documentsNamedIn } from './utilities';

const SAYS: [Precaution, RegExp][] = [
  ['snapshot', /\b(take|save|make|create)\b.*(snapshot|backup)|\bback ?up\b.*etcd/i],
  ['balancer', /balancer|backend|haproxy|\b[aen]?lb\b|target group/i],
  ['reinstall', /re-?(install|imag|build|provision|creat)|fresh (image|install)|\bcreate\b/i],
  ['reboot', /reboot|shutdown -r/i],
  ['fence', /\bfence\b|\b(power|switch|turn)\b.*\boff\b|\bshut\b.*\bdown\b/i],
  ['power-on', /\b(power|switch|turn) (\S+ )?(back )?on\b|\bboot\b|\bis back\b/i],
];

/** The precautions that a manual step, or a command that cannot be followed, says it takes. */
export function precautionsIn(text: string): Action[] {
  const hosts = text.split(/[^\w.-]+|\.(?:\s|$)/);
  return SAYS.filter(([, words]) => words.test(text)).map(([name]) => ({
    type: 'precaution',
    name,
    hosts,
  }));
}

/** What a person says that they edit is no longer known. */
export function readManualStep(text: string): Action[] {
  const edits = documentsNamedIn(text).map((document): Action => ({ type: 'edit', document }));
  return [{ type: 'read', sees: 'all' }, ...edits, ...precautionsIn(text)];
}
