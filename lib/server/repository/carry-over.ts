import { isSameFile } from '@/lib/core/carry';
import { readInventory } from '@/lib/core/inventory';
import { InputError, mergeLines, type Inventory, type SourceFile } from '@/lib/core/model';
import { rebaseHosts } from '../drafts/rebase-hosts';

const byPath = ({ source }: Inventory): Map<string, SourceFile> =>
  new Map(source.files.map((file) => [file.path, file]));

function merged(base: Inventory, edited: Inventory, newer: Inventory): Inventory | undefined {
  const [old, mine, theirs] = [byPath(base), byPath(edited), byPath(newer)];
  const files: SourceFile[] = [];
  for (const path of new Set([...mine.keys(), ...theirs.keys()])) {
    const [was, my, their] = [old.get(path), mine.get(path), theirs.get(path)];
    if (isSameFile(was, my) || isSameFile(my, their)) {
      if (their) files.push(their);
    } else if (isSameFile(was, their)) {
      if (my) files.push(my);
    } else {
      if (!was || !my || !their) return undefined;
      const text =
        path === base.source.hostsFile
          ? rebaseHosts(my.text, base, newer)
          : mergeLines({ original: was.text, edited: my.text, newer: their.text });
      if (text === undefined) return undefined;
      files.push({ ...their, text });
    }
  }
  return readInventory({ hostsFile: edited.source.hostsFile, files });
}

/** Makes in `newer` the edit that turned `base` into `edited`. Undefined where the two clash. */
export function carriedOver(
  base: Inventory,
  edited: Inventory,
  newer: Inventory,
): Inventory | undefined {
  try {
    return merged(base, edited, newer);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
