import type { Step } from '../../model';

const START = String.raw`(?:^|[;&|(\n])\s*`;
const LASTING = new RegExp(`${START}(?:export|unset|set|alias|cd|pushd|source|\\.)\\s`);
/** The steps that follow are typed inside the container. */
const OPENS_CONTAINER = /^\s*(?:sudo )?(?:docker|podman|nerdctl)\s[^]*\s(?:\/bin\/)?(?:ba)?sh\s*$/;
const ASSIGNED = new RegExp(`${START}([A-Za-z_]\\w*)=`, 'g');

const reads = (command: string, name: string): boolean =>
  new RegExp(`\\$\\{?${name}\\b`).test(command);

const assignedIn = (command: string): string[] =>
  [...command.matchAll(ASSIGNED)].map(([, name]) => name!);

/**
 * The author's steps that count on one shell for them all. Run one by one, they would find a
 * variable empty, and an empty `--limit` means every host.
 */
export function stepsSharingAShell(steps: readonly Step[]): Set<string> {
  const own = steps.flatMap((step) => (step.origin === 'author' && 'command' in step ? step : []));
  const sharing = new Set<string>();
  own.forEach(({ id, command }, index) => {
    const names = assignedIn(command);
    const lasts = LASTING.test(command) || OPENS_CONTAINER.test(command);
    const dependants = own
      .slice(index + 1)
      .filter((later) => lasts || names.some((name) => reads(later.command, name)));
    if (dependants.length > 0 || OPENS_CONTAINER.test(command)) sharing.add(id);
    for (const later of dependants) sharing.add(later.id);
  });
  return sharing;
}
