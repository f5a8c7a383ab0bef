import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { registerBundle } from '@/lib/cli/commands/bundle';
import { registerMirror } from '@/lib/cli/commands/mirror';
import { newProgram, runCommandLine } from '@/lib/cli/program';
import { scratchFolder } from '../inventory-on-disk';

export async function quorate(...argv: string[]) {
  const output = { stdout: '', stderr: '' };
  const spies = Object.keys(output).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text))),
  );
  const program = newProgram('');
  registerMirror(program);
  registerBundle(program);
  await runCommandLine(program, argv);
  for (const spy of spies) spy.mockRestore();
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { ...output, status };
}

/** A folder to work in, which is also the home of a user with no logins and no proxy. */
export function workplace() {
  const folder = scratchFolder();
  const unset = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [
    name,
    name.toUpperCase(),
  ]);
  unset.push('DOCKER_CONFIG', 'REGISTRY_AUTH_FILE', 'XDG_RUNTIME_DIR', 'XDG_CONFIG_HOME', 'NETRC');
  for (const name of unset) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const at = (path: string): string => join(folder, path);
  const written = (list: object): string => {
    writeFileSync(at('list.json'), JSON.stringify(list));
    return at('list.json');
  };
  return {
    folder,
    at,
    mirror: at('mirror'),
    check: (list, ...more) => quorate('mirror', 'check', written(list), ...more),
    prepare: (list, ...more) =>
      quorate('mirror', 'prepare', written(list), '--out', at('mirror'), ...more),
    verify: () => quorate('mirror', 'verify', at('mirror')),
  };
}
