import type { Value } from '../model/value';
import type { Assignment, Resolution } from '../model/variables';
import { MAX_TEXT } from './jinja/operand';
import { isTemplate } from './jinja/parse-template';
import type { Candidates } from './precedence';

const OWN_NAME = '{{ inventory_hostname }}';

/** Whether templating would give the value back as it is. */
export function isLiteral(value: Value): boolean {
  if (typeof value !== 'string') return typeof value !== 'object';
  return value.length <= MAX_TEXT && !isTemplate(value);
}

function plainValue(host: string, { source, raw, upstreamText }: Assignment): Value | undefined {
  if (raw === OWN_NAME && !upstreamText) return host;
  const isOwn = source.layer === 'inventory-host' || source.layer === 'host_vars';
  return isOwn && isLiteral(raw) ? raw : undefined;
}

/**
 * Nearly all that differs from host to host is a literal or the host's name, and needs no
 * evaluation. Undefined for everything else.
 */
export function plainResolution(host: string, candidates: Candidates): Resolution | undefined {
  const { assignments, encryptedFiles } = candidates;
  const winner = assignments.at(-1);
  const value = winner && encryptedFiles.length === 0 ? plainValue(host, winner) : undefined;
  if (!winner || value === undefined) return undefined;
  return { state: 'known', value, winner, overridden: assignments.slice(0, -1).reverse() };
}
