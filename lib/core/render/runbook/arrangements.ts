// When, by whom and with what the change is run.
import { counted, hasNoSsh, type Plan, type RunbookContext } from '../../model';
import { windowFit } from '../../plan';
import type { Block, Section } from '../document';
import { backoutDeadline } from '../heading';
import { durationText, instantText } from '../labels';
import { boardNote, facts, listOf, sectionOf, stepReference, stepsOfTask } from '../parts';
import { placesKey } from '../steps';

const utc = (instant: string): string => `${instantText(instant, 'UTC')} UTC`;

/** The summary has its start and end, in its own time zone. */
export function windowSection(plan: Plan, { windowConflicts }: RunbookContext): Section[] {
  const { window } = plan;
  const fit = windowFit(plan).window;
  const text = `The window has ${durationText(fit?.minutes ?? 0)}, which is less than the estimate and its backout together.`;
  const tooShort: Block[] = fit?.fits === false ? [{ type: 'warning', label: 'TIGHT', text }] : [];
  const isLocal = window !== undefined && window.timeZone !== 'UTC';
  const isClear = window !== undefined && windowConflicts?.length === 0;
  return sectionOf('Window', [
    ...tooShort,
    ...facts([
      ['In UTC', isLocal ? `${utc(window.start)} to ${utc(window.end)}` : undefined],
      backoutDeadline(plan),
      ['Conflicts', isClear ? 'None when this was printed' : undefined],
    ]),
    ...listOf('Conflicts when this was printed:', windowConflicts ?? []),
  ]);
}

export function peopleSection(plan: Plan, context: RunbookContext): Section[] {
  const { author, approvals = [], policy, breakGlass } = context;
  const approvers = approvals.map(
    ({ by, at, own }) => `${by}, ${utc(at)}${own ? ', approving their own change' : ''}`,
  );
  const selfApproval = policy?.selfApproval ? '; self-approval is allowed on this cluster' : '';
  const people = facts([
    ['Author', author],
    ['Approvers', approvers.join('; ')],
    ['Policy', policy && `${counted(policy.approvers, 'approver')}${selfApproval}`],
    ['Break-glass', breakGlass && `${breakGlass.by}, ${utc(breakGlass.at)}: ${breakGlass.reason}`],
    boardNote(plan, 'implementer'),
    boardNote(plan, 'verifier'),
    boardNote(plan, 'workloadOwners'),
    boardNote(plan, 'escalation'),
    boardNote(plan, 'notify'),
  ]);
  return sectionOf('People', people);
}

export function environmentSection(plan: Plan): Section[] {
  const { tag, treatedAs, ansibleCore } = plan.kubespray;
  const { path, checksum, finalChecksum } = plan.inventory;
  const mirrors = stepsOfTask(plan, 'mirrors');
  const release = treatedAs ? `${tag}, treated as ${treatedAs}` : tag;
  const environment = facts([
    [
      'Kubespray',
      hasNoSsh(plan)
        ? `${release}, with no SSH and no Ansible`
        : `${release}, with ansible-core ${ansibleCore.from} or later, below ${ansibleCore.below}`,
    ],
    ['Container image', plan.profile?.image && `\`${plan.profile.image}\``],
    placesKey(plan),
    ['Inventory', `\`${path}\``],
    ['Checksum before', `\`${checksum}\``],
    ['Checksum after', finalChecksum === checksum ? undefined : `\`${finalChecksum}\``],
    [
      'Offline mirrors',
      mirrors.length > 0
        ? `Tested from each new host in ${stepReference(plan, mirrors)}`
        : undefined,
    ],
    ['Plan digest', `\`${plan.digest}\``],
  ]);
  return sectionOf('Environment', environment);
}
