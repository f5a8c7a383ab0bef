// An edit changes a few lines among thousands, and a host's line means the same wherever it stands.
// So the edited file takes each such line's words from the reading before it.
import type { Definition, SourceLocation, VariableTable } from '../../../model';
import type { IniListing, IniOutline } from './ini-outline';

/** After a longer run of deleted lines, the rest of the file is read afresh. */
const MOST_SKIPPED = 8;

export class EarlierListings {
  private next = 0;

  constructor(private readonly outline: IniOutline) {}

  /** What the same text listed before. Ask in the file's order. */
  take(text: string): IniListing | undefined {
    const { lines, listings } = this.outline;
    const end = Math.min(listings.length, this.next + MOST_SKIPPED + 1);
    for (let candidate = this.next; candidate < end; candidate++) {
      const listing = listings[candidate]!;
      if (lines[listing.index] !== text) continue;
      this.next = candidate + 1;
      return listing;
    }
    return undefined;
  }
}

/** The listing's variables, as set on the line that it has now. */
export function movedTo(listing: IniListing, index: number, at: SourceLocation): VariableTable {
  if (listing.index === index || listing.vars.size === 0) return listing.vars;
  const vars = new Map<string, Definition>();
  listing.vars.forEach(({ value }, name) => vars.set(name, { value, at }));
  return vars;
}
