import { isIP } from 'node:net';
import { publicUrl } from '../settings';
import { isLoopback } from './options';

/**
 * A web page can point its own name at 127.0.0.1, so a loopback server answers only to known names.
 * A container listens everywhere even if its port is on loopback, so the image asks for this too.
 */
export function isExpectedHost(header: string | undefined, listeningOn: string): boolean {
  const name = (header ?? '').replace(/:\d+$/, '').toLowerCase();
  if (isLoopback(name) || name === publicUrl()?.hostname) return true;
  if (isLoopback(listeningOn)) return false;
  // Probes ask by address, which no page can take for its own.
  const isAddress = isIP(name.replace(/^\[|\]$/g, '')) !== 0;
  return isAddress || process.env.QUORATE_CHECK_HOST !== '1';
}
