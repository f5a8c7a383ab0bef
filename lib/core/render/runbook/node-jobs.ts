// What node.sh does, which its one-line call does not show.
import { ARCHITECTURE } from '../../inventory';
import { listed, type NodeJob, type NodeStep, type Plan } from '../../model';
import type { Block, Section } from '../document';
import { facts, listOf, sectionOf } from '../parts';

const asCode = (texts: readonly string[]): string => texts.map((text) => `\`${text}\``).join(', ');

function jobBlocks({ verb, like, hosts, steps }: NodeJob): Block[] {
  const all = (pick: (step: NodeStep) => string[]): string => asCode(steps.flatMap(pick));
  const urls = steps
    .flatMap((step) => ('downloads' in step ? step.downloads : []))
    .map(({ url }) => url);
  const title = `${verb} ${listed(hosts.map(({ host }) => host))}`;
  return [
    { type: 'subheading', text: title },
    ...facts([
      ['Steps', [...new Set(steps.map(({ type }) => type))].join(', ')],
      ['Modules', all((step) => ('modules' in step ? step.modules.map(({ name }) => name) : []))],
      [
        'Sysctls',
        all((step) =>
          'values' in step ? step.values.map((one) => `${one.name}=${one.value}`) : [],
        ),
      ],
      [
        `From ${like}`,
        all((step) => {
          if (step.type === 'api-proxy') return [step.config, step.manifest];
          return 'copies' in step ? step.copies.map(({ path }) => path) : [];
        }),
      ],
      ['Deletes', all((step) => (step.type === 'reset' ? step.paths : []))],
    ]),
    ...listOf(
      'Downloads:',
      urls.map((url) => asCode([url.replaceAll(ARCHITECTURE, 'ARCH')])),
    ),
  ];
}

export function nodeJobsSection({ nodeJobs = [] }: Plan): Section[] {
  const changing = nodeJobs.filter(({ verb, hosts }) => verb !== 'copy' && hosts[0]!.step);
  return sectionOf('What node.sh does', changing.flatMap(jobBlocks));
}
