// Runs in a worker's network, and writes to the API by that worker's own route.
import { readFileSync } from 'node:fs';
import { ask, repeat, report, type WatchSettings } from './seen';

const WRITE_EVERY_MS = 1000;
const WRITE_TIMEOUT_MS = 5000;

const settings: WatchSettings = JSON.parse(readFileSync(process.argv[2]!, 'utf8'));

/** Each write has a connection of its own and one try, so that nothing hides a gap. */
async function write(number: number): Promise<void> {
  const at = Date.now();
  const server = /server: (\S+)/.exec(readFileSync(settings.kubeletConfig, 'utf8'))?.[1];
  const options = {
    ...settings.api,
    method: 'PATCH',
    agent: false,
    headers: { 'Content-Type': 'application/merge-patch+json' },
    signal: AbortSignal.timeout(WRITE_TIMEOUT_MS),
  };
  const url = `${server}/api/v1/namespaces/default/configmaps/observer`;
  const error = await ask(url, options, { data: { [number]: '' } }).then(
    () => undefined,
    (fault: NodeJS.ErrnoException) =>
      fault.name === 'AbortError' ? 'timed out' : (fault.code ?? fault.message),
  );
  report({ type: 'write', at, number, milliseconds: Date.now() - at, error });
}

// A writer that starts after its worker's reboot must not reuse a number.
let written = Date.now();
repeat(WRITE_EVERY_MS, () => write(++written));
