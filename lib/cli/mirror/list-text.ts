import { append, type Gap, type MirrorList } from '@/lib/core/inventory';
import { listed } from '@/lib/core/model';

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0
    ? [`${heading} (${lines.length})`, ...lines.map((one) => `  ${one}`)]
    : [];
}

export function listLines({ files, images, packages }: MirrorList): string[] {
  const lines = [
    ...section(
      'Files',
      files.map(({ url, checksum }) => `${url}  ${checksum ?? 'no checksum'}`),
    ),
    ...section(
      'Images',
      images.map(({ name, platforms = [] }) => `${name}  ${platforms.join(' ')}`),
    ),
    ...section(
      'Packages',
      packages.map(({ name }) => name),
    ),
  ];
  return lines.length > 0 ? lines : ['Nothing is downloaded.'];
}

const LEFT_OUT: Record<Gap['kind'], string> = {
  download: 'Not worked out',
  checksum: 'No checksum for',
  package: 'Packages left out',
  'add-on': 'Not listed',
};

/** One line for each reason. */
export function gapLines(gaps: readonly Gap[]): string[] {
  const alike = new Map<string, Gap[]>();
  for (const gap of gaps) append(alike, `${gap.kind} ${gap.reason}`, gap);
  return [...alike.values()].map((all) => {
    const { kind, reason } = all[0]!;
    const hosts = [...new Set(all.flatMap((gap) => gap.hosts ?? []))];
    const names = all.map(({ name }) => name).join(', ');
    return `${LEFT_OUT[kind]}: ${names}${hosts.length > 0 ? ` (on ${listed(hosts)})` : ''}: ${reason}.`;
  });
}

/** What a reader of the list must not take for granted. */
export function doubtLines({ unknown, assumptions }: MirrorList): string[] {
  const lines = [...gapLines(unknown), ...assumptions.map((one) => `Assumed: ${one}`)];
  return lines.map((line) => `warning: ${line}`);
}
