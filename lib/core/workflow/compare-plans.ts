import type { PlanComparison } from '../model/brief';
import { BOARD_NOTES, type BoardNote } from '../model/change';
import type { Finding } from '../model/finding';
import type { Plan } from '../model/plan';
import { compareSteps } from './compare-steps';
import { zonedTime } from './zoned-time';

const CHECKSUM_SHOWN = 12;

function fieldsOf(plan: Plan): Record<string, string | undefined> {
  const { window, kubespray, inventory, board } = plan;
  const notes = Object.entries(BOARD_NOTES).map(([key, label]) => [
    label,
    board?.[key as BoardNote],
  ]);
  return {
    Title: plan.title,
    Why: plan.description,
    'What changes': plan.summary.join(' '),
    Verdict: plan.verdict.replace('-', ' '),
    Window:
      window &&
      `${zonedTime(window.start, window.timeZone)} to ${zonedTime(window.end, window.timeZone)}`,
    Kubespray: kubespray.tag + (kubespray.treatedAs ? `, treated as ${kubespray.treatedAs}` : ''),
    'Inventory path': inventory.path,
    'Starting inventory': inventory.checksum.replace(/^sha256:/, '').slice(0, CHECKSUM_SHOWN),
    'Hosts that are down': plan.hosts.down.join(', '),
    'Point of no return': plan.steps.find(({ id }) => id === plan.pointOfNoReturn)?.title,
    Evidence: plan.evidence?.map(({ label }) => label).join(', '),
    ...Object.fromEntries(notes),
  };
}

/** A finding that only follows its step to another number is the same finding. */
const wording = ({ rule, severity, message }: Finding): string =>
  `${rule} ${severity} ${message.replace(/\b([Ss]teps?) \d+/g, '$1')}`;

function missingFrom(others: Finding[], findings: Finding[]): Finding[] {
  const known = new Set(others.map(wording));
  return findings.filter((finding) => !known.has(wording(finding)));
}

export function comparePlans(before: Plan, after: Plan): PlanComparison {
  const [old, next] = [fieldsOf(before), fieldsOf(after)];
  const fields = Object.keys(next)
    .map((name) => ({ name, before: old[name] ?? '', after: next[name] ?? '' }))
    .filter((field) => field.before !== field.after);
  return {
    fields,
    steps: compareSteps(before.steps, after.steps),
    findings: {
      added: missingFrom(before.findings, after.findings),
      gone: missingFrom(after.findings, before.findings),
    },
  };
}
