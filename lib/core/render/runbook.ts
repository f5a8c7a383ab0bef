import { quorumOf } from '../cluster/quorum';
import type { Moment, Plan } from '../model/plan';
import { ROLE_GROUP, ROLES } from '../model/roles';
import type { RunbookContext } from '../model/runbook';
import { foldHosts } from '../text/host-list';
import { counted } from '../text/words';
import type { Block, Fact, RunbookDocument, Section } from './document';
import {
  durationText,
  estimatedMinutes,
  hostListText,
  instantText,
  SEVERITY_LABEL,
  VERDICT_LABEL,
  windowText,
} from './labels';
import { stepSections } from './runbook-steps';
import { quorumTimelineSvg } from './timeline';

function stepNumber(plan: Plan, id: string | null): number {
  return plan.steps.findIndex((step) => step.id === id) + 1;
}

function worstMoment(plan: Plan): string {
  const slack = ({ up, voters }: Moment): number => up.length - quorumOf(voters.length);
  const worst = plan.timeline.reduce((a, b) => (slack(b) < slack(a) ? b : a));
  const count = `${worst.up.length} of ${counted(worst.voters.length, 'member')} up`;
  const when =
    worst.step === null
      ? 'As before the change'
      : `Step ${stepNumber(plan, worst.step)}, ${worst.label}`;
  const outcome =
    worst.quorum === 'lost'
      ? `no quorum${worst.pause ? ' until it ends' : ''}`
      : `${counted(worst.tolerated, 'failure')} tolerated${worst.quorum === 'unknown' ? ', if the members are healthy' : ''}`;
  return `${when}: ${count}, ${outcome}.`;
}

function warnings(plan: Plan, { mark }: RunbookContext): Block[] {
  const texts = {
    DRAFT: 'This plan has not been approved.',
    SUPERSEDED: 'This revision has been replaced or withdrawn. Do not run it.',
  };
  if (plan.verdict === 'blocked') {
    return [
      { type: 'warning', label: 'BLOCKED', text: 'Do not run this plan. The findings say why.' },
    ];
  }
  return mark === 'DRAFT' || mark === 'SUPERSEDED'
    ? [{ type: 'warning', label: mark, text: texts[mark] }]
    : [];
}

function summary(plan: Plan, context: RunbookContext): Section {
  const { kubespray, window, pointOfNoReturn } = plan;
  const approvals = context.approvals?.map(({ by, at }) => `${by}, ${instantText(at, 'UTC')} UTC`);
  const noReturn = plan.steps.find(({ id }) => id === pointOfNoReturn);
  const facts: [string, string | undefined][] = [
    ['What changes', plan.summary.join(' ') || 'No host joins or leaves.'],
    ['Cluster', context.cluster],
    ['Verdict', VERDICT_LABEL[plan.verdict]],
    ['Window', window ? windowText(window) : 'Not set'],
    [
      'Duration',
      `About ${durationText(estimatedMinutes(plan))} for ${counted(plan.steps.length, 'step')} (an estimate)`,
    ],
    ['Worst moment for etcd', worstMoment(plan)],
    [
      'Point of no return',
      noReturn ? `Step ${stepNumber(plan, noReturn.id)}: ${noReturn.title}` : 'None',
    ],
    ['Author', context.author],
    ['Approved by', approvals?.join('; ') || 'Nobody'],
    [
      'Kubespray',
      `${kubespray.tag}${kubespray.treatedAs ? `, treated as ${kubespray.treatedAs}` : ''}`,
    ],
    [
      'ansible-core',
      `${kubespray.ansibleCore.from} or later, below ${kubespray.ansibleCore.below}`,
    ],
    ['Inventory', `\`${plan.inventory.path}\``],
    ['Plan digest', `\`${plan.digest}\``],
  ];
  const description: Block[] = plan.description ? [{ type: 'quote', text: plan.description }] : [];
  const known = facts.filter((fact): fact is Fact => fact[1] !== undefined);
  return {
    heading: 'Summary',
    blocks: [...warnings(plan, context), ...description, { type: 'facts', facts: known }],
  };
}

function scope(plan: Plan): Section {
  const { before, after } = plan.topology;
  const roles = ROLES.filter((role) => before[role].length + after[role].length > 0);
  const hosts = (names: string[]): string => hostListText(foldHosts(names));
  const moments: Block = {
    type: 'table',
    head: ['Step', 'Moment', 'Up', 'Quorum needs', 'Failures tolerated'],
    rows: plan.timeline.map(({ step, label, up, voters, tolerated, quorum }) => [
      step === null ? '' : String(stepNumber(plan, step)),
      label,
      `${up.length} of ${voters.length}`,
      String(quorumOf(voters.length)),
      quorum === 'lost' ? 'no quorum' : String(tolerated),
    ]),
  };
  const caption = 'etcd members through the change.';
  const timeline: Block[] =
    plan.timeline.length > 1
      ? [{ type: 'figure', svg: quorumTimelineSvg(plan), caption, otherwise: moments }]
      : [];
  return {
    heading: 'Scope',
    blocks: [
      {
        type: 'table',
        head: ['Group', 'Before', 'After'],
        rows: roles.map((role) => [ROLE_GROUP[role], hosts(before[role]), hosts(after[role])]),
      },
      ...timeline,
    ],
  };
}

function findings(plan: Plan, { acknowledgements = [] }: RunbookContext): Section {
  const rows = plan.findings.map(({ id, severity, rule, message, fix }) => {
    const waivers = acknowledgements
      .filter(({ finding }) => finding === id)
      .map(({ by, reason }) => ` Acknowledged by ${by}: ${reason}`);
    return [`${SEVERITY_LABEL[severity]} \`${rule}\``, message, fix + waivers.join('')];
  });
  const count = (outcome: string): number =>
    plan.rules.filter((rule) => rule.outcome === outcome).length;
  const tally = `${counted(count('passed'), 'rule')} passed, ${count('finding')} found something, and ${count('not-applicable')} did not apply.`;
  const table: Block[] =
    rows.length > 0 ? [{ type: 'table', head: ['Rule', 'Finding', 'What to do'], rows }] : [];
  return { heading: 'Findings', blocks: [{ type: 'paragraph', text: tally }, ...table] };
}

function listSection(heading: string, items: string[]): Section[] {
  return items.length > 0 ? [{ heading, blocks: [{ type: 'list', items }] }] : [];
}

const SIGN_OFF: Section = {
  heading: 'Sign-off',
  blocks: [
    { type: 'paragraph', text: 'Close the change only when every post-check has passed.' },
    {
      type: 'table',
      head: ['Role', 'Name', 'Date and time', 'Outcome and deviations', 'Signature'],
      rows: ['Implementer', 'Verifier'].map((role) => [role, '', '', '', '']),
    },
  ],
};

/** Built from the stored plan alone, so that what is printed is what was approved. */
export function runbookDocument(plan: Plan, context: RunbookContext): RunbookDocument {
  const revision = context.revision === undefined ? undefined : `revision ${context.revision}`;
  const names = [context.changeId, context.cluster, revision].filter((name) => name !== undefined);
  return {
    title: plan.title,
    header: names.join(' · ') || 'Quorate runbook',
    mark: plan.verdict === 'blocked' ? 'BLOCKED' : context.mark,
    digest: plan.digest,
    sections: [
      summary(plan, context),
      scope(plan),
      findings(plan, context),
      ...listSection('What the plan assumes', plan.assumptions),
      ...listSection('Why the plan is as it is', plan.decisions),
      ...stepSections(plan),
      SIGN_OFF,
    ],
  };
}
