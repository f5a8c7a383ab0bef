// A pull request's comment: verdicts and what blocks on the first screen, and the steps folded.
import {
  counted,
  describeProblem,
  foldWaves,
  listed,
  uncheckedText,
  type Finding,
  type Plan,
  type Step,
} from '../../model';
import { durationText, estimatedMinutes, SEVERITY_LABEL, VERDICT_LABEL } from '../../render';
import type { ClusterReview } from './review';

/** GitHub takes 65,536 characters. This counts bytes, which are never fewer. */
const MOST_BYTES = 65_000;
/** A job finds its earlier comment by this. */
const MARK = '<!-- quorate -->';
const FINDINGS_IN_SIGHT = 5;
const LONGEST_TEXT = 600;

const VERDICT_ICON = { ready: '✅', 'needs-acknowledgement': '⚠️', blocked: '⛔' };

/** From most to least. The first that fits is used. */
const DETAILS = ['commands', 'titles', 'findings', 'verdicts'] as const;
type Detail = (typeof DETAILS)[number];

/** One line with no markup, link, mention, reference or slash command. */
function plain(text: string): string {
  const line = text.replace(/[\p{Cc}\s]+/gu, ' ').trim();
  const cut = line.length > LONGEST_TEXT ? `${line.slice(0, LONGEST_TEXT)}…` : line;
  return cut
    .replace(
      /[&<>\\`*[\]|~$]|(?<![a-z\d])_|_(?![a-z\d])|^[-+=/]/gi,
      (found) => `&#${found.charCodeAt(0)};`,
    )
    .replace(/@|(?<!&)#|!(?=\d)|:(?=[\w/+-])|(?<=www)\./gi, '$&&#8203;');
}

function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

const folded = (summary: string, blocks: string[]): string =>
  [`<details><summary>${summary}</summary>`, ...blocks, '</details>'].join('\n\n');

function findingLine(
  { severity, rule, message, fix, at }: Finding,
  { pathOf }: ClusterReview,
): string {
  const place = at ? ` at ${plain(pathOf(at.file))}${at.line ? `:${at.line}` : ''}` : '';
  return `- **${SEVERITY_LABEL[severity]}** \`${rule}\`${place}: ${plain(message)} _Fix:_ ${plain(fix)}`;
}

function findingBlocks(review: ClusterReview, { findings }: Plan, detail: Detail): string[] {
  const list = (some: Finding[]): string => some.map((one) => findingLine(one, review)).join('\n');
  const inSight = findings
    .filter(({ severity }) => severity !== 'note')
    .slice(0, FINDINGS_IN_SIGHT);
  const rest = findings.filter((one) => !inSight.includes(one));
  const more = counted(
    rest.length,
    rest.every(({ severity }) => severity === 'note') ? 'note' : 'more finding',
  );
  if (rest.length === 0) return [list(inSight)];
  return [
    list(inSight),
    detail === 'findings' ? `${more} would not fit here.` : folded(more, [list(rest)]),
  ];
}

function stepBlocks(step: Step, index: number, plan: Plan, detail: Detail): string[] {
  const mark = step.id === plan.pointOfNoReturn ? ' **Point of no return.**' : '';
  const place = step.where.on === 'hosts' ? ` (on ${plain(listed(step.where.hosts))})` : '';
  const heading = `**${index + 1}.** ${plain(step.title)}${place}${mark}`;
  if (detail === 'titles' || step.kind === 'manual') return [heading];
  return [
    heading,
    step.kind === 'inventory' ? fenced(step.patch, 'diff') : fenced(step.command, 'sh'),
  ];
}

function stepsFold(plan: Plan, detail: Detail): string[] {
  if (plan.steps.length === 0) return [];
  const summary = `${counted(plan.steps.length, 'step')}, about ${durationText(estimatedMinutes(plan))}`;
  if (detail === 'findings')
    return [`${summary}. They would not fit here; \`quorate plan\` prints them.`];
  const indexOf = new Map(plan.steps.map((step, index) => [step, index]));
  const steps = foldWaves(plan.steps).flatMap(({ steps: shown, repeats }) => [
    ...shown.flatMap((step) => stepBlocks(step, indexOf.get(step)!, plan, detail)),
    ...repeats.map(
      ({ wave }) => `Wave ${wave.number} does the same to ${plain(listed(wave.hosts))}.`,
    ),
  ]);
  const omission =
    detail === 'titles' ? ['The commands would not fit here; `quorate plan` prints them.'] : [];
  return [folded(summary, [...omission, ...steps])];
}

function heading({ name, plan, problems }: ClusterReview): string {
  const noPlan = problems.length > 0 ? '⛔ Cannot be read' : 'ℹ️ No plan';
  const verdict = plan ? `${VERDICT_ICON[plan.verdict]} ${VERDICT_LABEL[plan.verdict]}` : noPlan;
  return `### ${verdict}: ${plain(name)}`;
}

function section(review: ClusterReview, detail: Detail): string[] {
  const { plan, problems, remarks } = review;
  if (detail === 'verdicts') return [heading(review)];
  const faults = problems
    .slice(0, FINDINGS_IN_SIGHT)
    .map((one) => `- ${plain(describeProblem(one))}`);
  const opening = [heading(review), faults.join('\n'), ...remarks.map(plain)];
  if (!plan) return opening;
  const summary = plan.summary.join(' ');
  const runs = plan.steps.some(({ kind }) => kind !== 'inventory');
  return [
    ...opening,
    summary.startsWith(plan.title) ? '' : `**${plain(plan.title)}**`,
    runs || plan.verdict === 'blocked'
      ? plain(summary)
      : 'No host joins or leaves, so nothing is run.',
    ...findingBlocks(review, plan, detail),
    plain(uncheckedText(plan.findings) ?? ''),
    ...stepsFold(plan, detail),
    `<sub>Kubespray ${plain(plan.kubespray.tag)}, plan ${plan.digest.slice(7, 19)}</sub>`,
  ];
}

function urgency({ plan, problems }: ClusterReview): number {
  if (problems.length > 0 || plan?.verdict === 'blocked') return 0;
  return plan?.verdict === 'needs-acknowledgement' ? 1 : 2;
}

export function pullRequestComment(reviews: readonly ClusterReview[]): string {
  const whole = (blocks: string[]): string => `${[MARK, ...blocks].filter(Boolean).join('\n\n')}\n`;
  if (reviews.length === 0) return whole(['No cluster’s inventory differs.']);
  const fits = (text: string): boolean => new TextEncoder().encode(text).length <= MOST_BYTES;
  const ordered = reviews.toSorted((a, b) => urgency(a) - urgency(b));
  for (const detail of DETAILS) {
    const text = whole(ordered.flatMap((review) => section(review, detail)));
    if (fits(text)) return text;
  }
  const told = ordered.slice(0, 15).map(heading);
  return whole([
    ...told,
    `${counted(ordered.length - told.length, 'more cluster')} would not fit here.`,
  ]);
}
