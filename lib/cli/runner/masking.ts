import { readInventory, Secrets } from '@/lib/core/inventory';
import { InputError, type Inventory, type InventorySource } from '@/lib/core/model';

/** Hides what looks like a secret, and the secrets that the runner knows wherever they turn up. */
export class Masking {
  private readonly inventories: Inventory[] = [];
  private readonly passwords: string[] = [];

  /** A word of the plan is no secret, and hiding it could turn the server's verdict on a check. */
  constructor(private readonly planText: string) {}

  learn(passwords: readonly string[]): void {
    this.passwords.push(...passwords.map((one) => one.trim()));
  }

  learnFrom({ hostsFile, files }: InventorySource): void {
    // With no profile at hand, an -e file is read only where it passes for a group's.
    const readable = files.map((file, index) =>
      file.path === hostsFile || /^(group|host)_vars\//.test(file.path)
        ? file
        : { ...file, path: `group_vars/extra-vars-${index}.yml` },
    );
    try {
      this.inventories.push(readInventory({ hostsFile, files: readable }));
    } catch (error) {
      // Files that cannot be read are not those of the plan, which the checksum says better.
      if (!(error instanceof InputError)) throw error;
    }
  }

  /** For one stream: a key's lines are known by the line before them. */
  stream(): (line: string) => string {
    const isPublic = (text: string): boolean => this.planText.includes(text);
    return new Secrets(this.inventories, { others: this.passwords, isPublic }).stream();
  }

  text(whole: string): string {
    return whole.split('\n').map(this.stream()).join('\n');
  }
}
