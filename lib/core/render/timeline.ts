import { quorumOf } from '../inventory';
import type { Moment, Plan } from '../model';
import { escapeMarkup } from './escape';
import { laneLabels } from './lane-labels';

const CHARACTER = 7;
const MARGIN_LABEL = 'can still lose';
const LANE = 20;
const TOP = 38;
const UNIT = 9;
const LARGEST_SCALE = 1.25;

interface Layout {
  moments: readonly Moment[];
  hosts: string[];
  labels: readonly string[];
  /** The width of the labels, where the first column begins. */
  gutter: number;
  column: number;
  /** The foot of the chart of members up. */
  base: number;
}

const left = ({ gutter, column }: Layout, index: number): number => gutter + index * column;

function text(x: number, y: number, content: string, attributes = ''): string {
  return `<text x="${x}" y="${y}" ${attributes}>${escapeMarkup(content)}</text>`;
}

function rowLabel({ gutter }: Layout, y: number, content: string): string {
  return text(gutter - 8, y, content, 'text-anchor="end"');
}

function laneCell(layout: Layout, index: number, host: string, y: number): string {
  const { voters, up } = layout.moments[index]!;
  if (!voters.includes(host)) return '';
  const x = left(layout, index);
  if (up.includes(host)) {
    return `<rect class="up" x="${x}" y="${y + 5}" width="${layout.column}" height="10" opacity=".7" shape-rendering="crispEdges"/>`;
  }
  const middle = x + layout.column / 2;
  const cross = `M${middle - 4} ${y + 6}l8 8m0 -8l-8 8`;
  return `<path class="down" d="${cross}" stroke="currentColor" stroke-width="1.5"/>`;
}

function lanes(layout: Layout): string[] {
  return layout.hosts.flatMap((host, lane) => {
    const y = TOP + lane * LANE;
    return [
      rowLabel(layout, y + 14, layout.labels[lane]!),
      ...layout.moments.map((_, index) => laneCell(layout, index, host, y)),
    ];
  });
}

function marginOf({ quorum, pause, tolerated }: Moment): string {
  if (quorum === 'lost' && !pause) return 'no-quorum';
  return quorum === 'lost' || tolerated === 0 ? 'no-margin' : 'margin';
}

/** A bar of members up at each moment, and across them the line that a majority must reach. */
function quorumChart(layout: Layout): string[] {
  const { moments, column, base } = layout;
  const bars = moments.map((moment, index) => {
    const { up } = moment;
    const height = up.length * UNIT;
    return `<rect class="${marginOf(moment)}" x="${left(layout, index) + 3}" y="${base - height}" width="${column - 6}" height="${height}" opacity=".22"/>`;
  });
  const levels = moments.map(({ voters }) => base - quorumOf(voters.length) * UNIT);
  const line = levels.map(
    (y, index) => `${index === 0 ? 'M' : 'L'}${left(layout, index)} ${y}h${column}`,
  );
  const tolerated = moments.map((moment, index) => {
    const { quorum, pause, tolerated: count } = moment;
    const mark = quorum !== 'lost' ? String(count) : pause ? '‖' : '✕';
    const weight = quorum === 'lost' ? ' font-weight="700"' : '';
    const attributes = `class="${marginOf(moment)}" text-anchor="middle"${weight}`;
    return text(left(layout, index) + column / 2, base + 16, mark, attributes);
  });
  return [
    ...bars,
    `<path d="${line.join('')}" fill="none" stroke="currentColor" stroke-width="1.5"/>`,
    rowLabel(layout, levels[0]! + 4, 'quorum'),
    rowLabel(layout, base + 16, MARGIN_LABEL),
    ...tolerated,
  ];
}

function stepMarks(layout: Layout, plan: Plan): string[] {
  const numbers = new Map(plan.steps.map(({ id }, index) => [id, index + 1]));
  const numberOf = ({ step }: Moment): number => (step === null ? 0 : (numbers.get(step) ?? 0));
  const { moments, base } = layout;
  const marks = moments.flatMap((moment, index) => {
    if (index > 0 && moment.step === moments[index - 1]!.step) return [];
    const x = left(layout, index);
    const rule = `<path d="M${x} ${TOP - 16}V${base + 20}" stroke="currentColor" opacity=".25"/>`;
    const start = layout.column >= 'start'.length * CHARACTER ? 'start' : '';
    return [rule, text(x + 3, TOP - 5, index === 0 ? start : String(numberOf(moment)))];
  });

  const noReturn = numbers.get(plan.pointOfNoReturn ?? '') ?? Infinity;
  const at = moments.findIndex((moment) => numberOf(moment) >= noReturn);
  if (at < 0) return [rowLabel(layout, TOP - 5, 'step'), ...marks];
  const x = left(layout, at);
  const anchor = at > moments.length / 2 ? `text-anchor="end"` : '';
  return [
    rowLabel(layout, TOP - 5, 'step'),
    ...marks,
    `<path d="M${x} 2V${base + 20}" stroke="currentColor" stroke-width="1.5" stroke-dasharray="4 3"/>`,
    text(
      anchor ? x - 5 : x + 5,
      12,
      `point of no return: step ${noReturn}`,
      `font-weight="600" ${anchor}`,
    ),
  ];
}

function tooltips(layout: Layout): string[] {
  return layout.moments.map(({ label, up, voters }, index) => {
    const title = escapeMarkup(
      `${label}: ${up.length} of ${voters.length} up, quorum needs ${quorumOf(voters.length)}`,
    );
    return `<rect x="${left(layout, index)}" y="${TOP}" width="${layout.column}" height="${layout.base - TOP + 20}" opacity="0" data-moment="${index}"><title>${title}</title></rect>`;
  });
}

function legend({ moments }: Layout): string {
  const has = (test: (moment: Moment) => boolean): boolean => moments.some(test);
  return [
    has(({ quorum }) => quorum === 'unknown') ? 'Bar: assumed up.' : 'Bar: up.',
    has(({ up, voters }) => up.length < voters.length) ? 'Cross: down or restarting.' : '',
    has(({ pause }) => pause) ? '‖ the API stalls for a moment.' : '',
    has(({ quorum, pause }) => quorum === 'lost' && !pause) ? '✕ quorum is lost.' : '',
  ].join(' ');
}

/**
 * A lane for each etcd member across the plan's moments. It is drawn in `currentColor`, which suits
 * paper; its classes let a screen add colour.
 */
export function quorumTimelineSvg(plan: Plan): string {
  const moments = plan.timeline;
  const hosts = [...new Set(moments.flatMap(({ voters }) => voters))];
  const mostVoters = moments.reduce((most, { voters }) => Math.max(most, voters.length), 1);
  const column = Math.max(20, Math.floor(580 / moments.length));
  const labels = laneLabels(hosts);
  const longest = Math.max(MARGIN_LABEL.length, ...labels.map(({ length }) => length));
  const layout = {
    moments,
    hosts,
    labels,
    gutter: longest * CHARACTER + 8,
    column,
    base: TOP + hosts.length * LANE + 10 + mostVoters * UNIT,
  };
  const width = Math.max(600, left(layout, moments.length) + 4);
  const height = layout.base + 44;
  const fewest = Math.min(...moments.map(({ tolerated }) => tolerated));
  const label = `etcd members through the change. At its weakest the cluster can lose ${fewest} more.`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${label}" viewBox="0 0 ${width} ${height}" width="100%" style="max-width:${Math.round(width * LARGEST_SCALE)}px" fill="currentColor" font-size="11">`,
    ...stepMarks(layout, plan),
    ...lanes(layout),
    ...quorumChart(layout),
    text(layout.gutter, height - 6, legend(layout), 'font-size="10"'),
    ...tooltips(layout),
    '</svg>',
  ].join('');
}
