/** The first key of an object, of kubeadm’s ClusterConfiguration, or of `kubectl version`. */
export const YAML_START = /^(apiVersion: \S+|apiServer:( \{\})?|clientVersion:|kind: [A-Z]\w+)$/;
const TOP_KEY = /^([a-z][\w-]*):(?: |$)/;

/** Gathers the lines of one YAML document, and hands over each of a List's `items` on its own. */
export class YamlScanner {
  /** The document's lines, without the items. */
  readonly envelope: string[] = [];
  private readonly keys = new Set<string>();
  private item: string[] = [];
  private inItems = false;
  private itemMark: string | undefined;

  constructor(
    private readonly indent: number,
    private readonly onItem: (text: string) => void,
  ) {}

  /** Answers false for a line that is no longer part of the document. */
  take(indented: string): boolean {
    if (indented.slice(0, this.indent).trim() !== '') return false;
    const line = indented.slice(this.indent);
    const key = TOP_KEY.exec(line)?.[1];
    if (key !== undefined) {
      if (this.keys.has(key) || key === 'error') return false;
      this.keys.add(key);
      this.end();
      this.inItems = key === 'items';
    } else if (!/^(\s|-( |$)|$)/.test(line)) return false;

    if (key !== undefined || !this.inItems) this.envelope.push(line);
    else this.takeInItems(line);
    return true;
  }

  end(): void {
    if (this.item.length > 0) this.onItem(this.item.join('\n'));
    this.item = [];
  }

  private takeInItems(line: string): void {
    this.itemMark ??= /^ *- /.exec(line)?.[0];
    if (this.itemMark === undefined) return;
    if (line.startsWith(this.itemMark)) this.end();
    this.item.push(line.slice(this.itemMark.length));
  }
}
