import type { Inventory } from '../model/inventory';
import { maskText } from './text';

export type Audience = 'viewer' | 'owner';

export function secretsOf(_inventory: Inventory) {
  return { mask: maskText, areIn: (_text: string): boolean => false };
}
