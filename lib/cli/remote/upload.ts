import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import * as z from 'zod';
import { encodeFile, isClutter, settingVarsPath, settingVarsPlace } from '@/lib/core/inventory';
import { profileSchema, type RawFile } from '@/lib/core/model';
import { warn } from '../output';
import { readRawFile, type LoadedInventory } from '../read-files';
import type { Dashboard } from './dashboard';
import type { RemoteCluster } from './find-cluster';

const settingSchema = z.object({
  profile: z.object({ extraVars: profileSchema.shape.extraVars }).nullable(),
  profileInRepository: z.boolean(),
});

/** The `-e` files that the cluster's profile setting names. */
export async function settingEntries(
  dashboard: Dashboard,
  { id }: RemoteCluster,
): Promise<string[]> {
  const { profile, profileInRepository } = await dashboard.ask(
    'GET',
    `/clusters/${id}`,
    settingSchema,
  );
  return profileInRepository ? [] : (profile?.extraVars ?? []);
}

interface Place {
  /** Nothing outside this folder is read on the dashboard's word. */
  top: string;
  cluster: RemoteCluster;
  entries: readonly string[];
}

/** By their paths among the inventory's files, and from the top. A profile of its own replaces the setting. */
export function settingFiles(
  { inventory, hostsPath }: LoadedInventory,
  { top, cluster, entries }: Place,
): Map<string, string> {
  const found = (inventory.profile ? [] : entries).flatMap((entry) => {
    const place = resolve(
      top,
      settingVarsPlace(entry, resolve(top, hostsPath), cluster.inventoryPath) ?? entry,
    );
    const path = existsSync(place) ? relative(realpathSync(top), realpathSync(place)) : '..';
    if (!path.startsWith('..') && !isClutter(path))
      return [[settingVarsPath(entry), path] as const];
    warn([
      `warning: ${cluster.name}’s profile names ${entry}, which is not here, so the dashboard keeps its copy.`,
    ]);
    return [];
  });
  return new Map(found);
}

export interface FilesUpload {
  hostsFile: string;
  files: { path: string; base64: string }[];
}

/** Only what Ansible reads is sent, so `credentials/` and `artifacts/` never leave the machine. */
export function uploadOf(
  { inventory: { source } }: LoadedInventory,
  top: string,
  extra: Map<string, string>,
): FilesUpload {
  const files: RawFile[] = [
    ...source.files.map((file) => ({ path: file.path, bytes: encodeFile(file) })),
    ...[...extra].map(([path, place]) => ({ ...readRawFile(resolve(top, place)), path })),
  ];
  return {
    hostsFile: source.hostsFile,
    files: files.map(({ path, bytes }) => ({
      path,
      base64: Buffer.from(bytes).toString('base64'),
    })),
  };
}
