// A Kubespray checkout on disk, as far as its downloads go.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  checkoutVariables,
  DOWNLOAD_ROLES,
  type KubesprayVariables,
  type RoleFile,
} from '@/lib/core/inventory';
import { onDisk } from '../read-files';
import { readText } from './folder';

/** `main.yml`, or the files of a folder `main`, in Ansible's order. */
function mainFiles(folder: string): string[] {
  const file = ['main.yml', 'main.yaml'].map((name) => join(folder, name)).find(existsSync);
  if (file) return [file];
  const main = join(folder, 'main');
  const names = existsSync(main) ? onDisk(main, () => readdirSync(main)) : [];
  return names
    .filter((name) => /^[^.].*\.ya?ml$/.test(name))
    .sort()
    .map((name) => join(main, name));
}

export function readCheckout(folder: string): KubesprayVariables {
  onDisk(folder, () => statSync(folder));
  const files = DOWNLOAD_ROLES.flatMap((role) =>
    (['defaults', 'vars'] as const).flatMap((kind) =>
      mainFiles(join(folder, 'roles', role, kind)).map((path): RoleFile => ({
        path,
        kind,
        text: readText(path),
      })),
    ),
  );
  return checkoutVariables(folder, files);
}

/** The tag that the checkout gives itself. */
export function checkoutTag(folder: string): string | undefined {
  const galaxy = join(folder, 'galaxy.yml');
  const version = existsSync(galaxy) && /^version:\s*["']?v?([^\s"']+)/m.exec(readText(galaxy));
  return version ? `v${version[1]}` : undefined;
}
