// The run profile as a setting. It is one of the inventory's files, so saving it makes a revision.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { ClusterDetail, SettingsSave } from '@/lib/contract/clusters';
import {
  compareInventories,
  PROFILE_BESIDE,
  PROFILE_OUTSIDE,
  readInventory,
  readProfile,
  settingVarsPath,
  textFile,
  withProfileSetting,
} from '@/lib/core/inventory';
import { InputError, type Inventory, type Problem } from '@/lib/core/model';
import { db } from '../db/client';
import { unseal } from '../encryption';
import { Refusal } from '../errors';
import { getCluster } from './queries';
import { decodedFiles } from './uploads';

/** It reads the profile's file alone, however large the inventory. */
export async function getClusterDetail(id: string): Promise<ClusterDetail> {
  const cluster = await getCluster(id);
  const files = await db().inventoryFile.findMany({
    where: {
      revision: { clusterId: id, number: cluster.revision },
      path: { in: [PROFILE_OUTSIDE, PROFILE_BESIDE] },
    },
  });
  const file = files.find(({ path }) => path === PROFILE_OUTSIDE) ?? files[0];
  return {
    ...cluster,
    profile: file ? readProfile(textFile(file.path, unseal(file.content, z.string()))) : null,
    profileInRepository: file?.path === PROFILE_BESIDE,
  };
}

/** Nobody wrote that file, so its name and lines would mislead. */
function asTyped({ file, line, cause }: Problem): Problem {
  if (file !== PROFILE_OUTSIDE) return { file, line, cause };
  return { cause: cause.replace(/Its path counts from.*/, 'Give its content too') };
}

/** Undefined where nothing changes. */
export function withSavedProfile(
  inventory: Inventory,
  {
    profile = inventory.profile ?? null,
    extraVarsFiles = [],
  }: Pick<SettingsSave, 'profile' | 'extraVarsFiles'>,
): Inventory | undefined {
  const isSame = isDeepStrictEqual(profile, inventory.profile ?? null);
  if (isSame && extraVarsFiles.length === 0) return undefined;
  const paths = inventory.source.files.map(({ path }) => path);
  if (paths.includes(PROFILE_BESIDE) && !paths.includes(PROFILE_OUTSIDE)) {
    throw new Refusal(
      'conflict',
      'This profile is the quorate.yml beside the hosts file. Edit it there, then push or import again.',
    );
  }
  const given = new Map(
    decodedFiles(extraVarsFiles).map(({ path, bytes }) => [settingVarsPath(path), bytes]),
  );
  const wanted = (profile?.extraVars ?? []).map(settingVarsPath);
  const stray = extraVarsFiles.find(({ path }) => !wanted.includes(settingVarsPath(path)));
  if (stray)
    throw new InputError({
      file: stray.path,
      cause: 'this file is not among the profile’s extraVars',
    });
  try {
    const saved = readInventory(
      withProfileSetting(inventory.source, profile, (_, path) => given.get(path)),
    );
    return compareInventories(inventory, saved).identical ? undefined : saved;
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.problems.map(asTyped)) : error;
  }
}
