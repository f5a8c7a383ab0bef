/** A group's hosts, in order and each once. It is indexed only when a name may come again. */
export class HostNames {
  readonly names: string[] = [];
  private index: Set<string> | undefined;

  /** False if the name was there already. */
  add(name: string, mayBeThere: boolean): boolean {
    if (mayBeThere) this.index ??= new Set(this.names);
    if (this.index?.has(name)) return false;
    this.index?.add(name);
    this.names.push(name);
    return true;
  }
}
