import type { Inventory } from '../../model';
import { readInventory } from '../files/read';
import { isSettingsFile } from './paths';

/** An upgrade runs wholly from the new release, so the profile's image and tag move with it. */
export function retagged(inventory: Inventory, from: string, to: string): Inventory {
  if (!inventory.profile) return inventory;
  const literal = from.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  // A digest would still name the old image.
  const named = new RegExp(`(?<=kubespray["']?: *["']?)${literal}(@sha256:\\w+)?(?![\\w.-])`, 'g');
  const files = inventory.source.files.map((file) =>
    isSettingsFile(file.path) ? { ...file, text: file.text.replace(named, () => to) } : file,
  );
  return readInventory({ ...inventory.source, files });
}
