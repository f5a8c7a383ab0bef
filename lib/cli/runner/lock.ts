import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { Stop } from '../stop';

/** When the process began, which tells it from a later one with its ID. Empty without /proc. */
function birthOf(pid: number): string | undefined {
  try {
    if (!existsSync('/proc/self/stat')) return process.kill(pid, 0) && '';
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM' ? '' : undefined;
  }
}

/**
 * One runner for an inventory. Each process that works on it has a file here, Ansible's included,
 * because a playbook outlives a runner that is killed. `run.sh` keeps the same files.
 */
export class InventoryLock {
  constructor(private readonly folder: string) {}

  private pathOf(pid: number): string {
    return join(this.folder, `${pid}@${hostname()}`);
  }

  private isLive(name: string): boolean {
    const [, pid, host] = /^(\d+)@(.+)$/.exec(name) ?? [];
    if (pid === undefined) return false;
    if (host !== hostname()) return true;
    const birth = Number(pid) === process.pid ? undefined : birthOf(Number(pid));
    try {
      const noted = readFileSync(join(this.folder, name), 'utf8').trim();
      return birth !== undefined && (noted === '' || noted === birth);
    } catch {
      return false;
    }
  }

  /** Who else is at work here, in words. */
  rivals(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .filter((name) => this.isLive(name))
      .map(
        (name) =>
          `Process ${name.replace('@', ' on ')} is a runner, or an Ansible that one left running. Wait for it to end. If its machine is gone, delete ${join(this.folder, name)}.`,
      );
  }

  /** Each comer signs first and looks second, so two can both lose but never both win. */
  take(): void {
    mkdirSync(this.folder, { recursive: true });
    this.add(process.pid);
    const rivals = this.rivals();
    if (rivals.length === 0) return;
    this.remove(process.pid);
    throw new Stop('Another runner holds this inventory.', rivals);
  }

  add(pid: number): void {
    writeFileSync(this.pathOf(pid), birthOf(pid) ?? '');
  }

  remove(pid: number): void {
    rmSync(this.pathOf(pid), { force: true });
  }
}
