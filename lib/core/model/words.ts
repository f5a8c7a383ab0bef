const MOST_NAMES = 8;

/** "a, b and c". A long list is cut, and says by how much. */
export function listed(names: readonly string[]): string {
  if (names.length > MOST_NAMES) {
    const shown = names.slice(0, MOST_NAMES - 2);
    return `${shown.join(', ')} and ${names.length - shown.length} more`;
  }
  if (names.length < 2) return names.join('');
  return `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The word that agrees with a list: `agree(hosts, 'is', 'are')`. */
export function agree(items: readonly unknown[], one: string, several: string): string {
  return items.length === 1 ? one : several;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
