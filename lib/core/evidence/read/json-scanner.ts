const [QUOTE, BACKSLASH, NEWLINE] = [0x22, 0x5c, 0x0a];
const [OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = [0x5b, 0x5d, 0x7b, 0x7d];
const ITEM_DEPTH = 2;

/**
 * Finds where one JSON value ends in text that goes on with something else, and hands over each of
 * a List's `items` as soon as it is whole. The parsing is left to JSON.parse, an item at a time.
 */
export class JsonScanner {
  /** The value's text, without the items. */
  envelope = '';
  /** The item that is being read. */
  item = '';
  lines = 0;
  /** A line ended inside a string. */
  isBroken = false;
  private depth = 0;
  private inString = false;
  private escaped = false;
  private inItems = false;

  constructor(private readonly onItem: (text: string) => void) {}

  /** Reads on from `start`. Answers where the value ends, or undefined if it goes on. */
  scan(text: string, start: number): number | undefined {
    let kept = start;
    for (let index = start; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (this.inString) {
        this.readInString(code);
        if (!this.isBroken) continue;
        this.keep(text.slice(kept, index));
        return index;
      }
      if (code === NEWLINE) this.lines++;
      else if (code === QUOTE) this.inString = true;
      else if (code === OPEN_MAP || code === OPEN_LIST) {
        if (this.depth <= ITEM_DEPTH) {
          this.keep(text.slice(kept, index));
          kept = index;
        }
        if (this.depth === 1 && code === OPEN_LIST && this.followsItemsKey()) {
          this.envelope += '[';
          this.inItems = true;
        }
        this.depth++;
      } else if (code === CLOSE_MAP || code === CLOSE_LIST) {
        if (this.depth <= ITEM_DEPTH + 1) {
          this.keep(text.slice(kept, index + 1));
          kept = index + 1;
        }
        if (this.close()) return index + 1;
      }
    }
    this.keep(text.slice(kept));
    return undefined;
  }

  private readInString(code: number): void {
    if (code === NEWLINE) this.isBroken = true;
    else if (this.escaped) this.escaped = false;
    else if (code === BACKSLASH) this.escaped = true;
    else if (code === QUOTE) this.inString = false;
  }

  private followsItemsKey(): boolean {
    return /"items"\s*:\s*$/.test(this.envelope.slice(-40));
  }

  private keep(text: string): void {
    if (!this.inItems) this.envelope += text;
    else if (this.depth > ITEM_DEPTH) this.item += text;
    // Anything but commas between items, such as a typed "...", must spoil the envelope.
    else if (/[^\s,[\]]/.test(text)) this.envelope += '?';
  }

  /** Answers whether the whole value is now closed. */
  private close(): boolean {
    this.depth--;
    if (this.inItems && this.depth === ITEM_DEPTH) {
      this.onItem(this.item);
      this.item = '';
    } else if (this.inItems && this.depth < ITEM_DEPTH) {
      this.envelope += ']';
      this.inItems = false;
    }
    return this.depth === 0;
  }
}
