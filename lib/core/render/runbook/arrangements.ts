// When, by whom and with what the change is run.
import { counted, type Plan, type RunbookContext } from '../../model';
import { windowFit } from '../../plan';
import type { Block, Section } from '../document';
import { durationText, instantText, windowText } from '../labels';
import { boardNote, facts, listOf, stepReference, stepsOfTask } from './parts';

const utc = (instant: string): string => `${instantText(instant, 'UTC')} UTC`;

export function windowSection(plan: Plan, { windowConflicts }: RunbookContext): Section {
  const { estimateMinutes, backoutMinutes, window: fit } = windowFit(plan);
  const { window } = plan;
  const local = (instant?: string): string | undefined =>
    window && instant && `${instantText(instant, window.timeZone)} (${window.timeZone})`;
  const text = `The window has ${durationText(fit?.minutes ?? 0)}, which is less than the estimate and its backout together.`;
  const tooShort: Block[] = fit?.fits === false ? [{ type: 'warning', label: 'TIGHT', text }] : [];
  return {
    heading: 'Window',
    blocks: [
      ...tooShort,
      facts([
        ['Start and end', window ? windowText(window) : ''],
        ['In UTC', window && `${utc(window.start)} to ${utc(window.end)}`],
        [
          'Estimate',
          `${durationText(estimateMinutes)}, and ${durationText(backoutMinutes)} to back out`,
        ],
        ['Start backing out by', local(fit?.latestBackoutStart)],
        ['Conflicts', windowConflicts?.length === 0 ? 'None when this was printed' : undefined],
      ]),
      ...listOf('Conflicts when this was printed:', windowConflicts ?? []),
    ],
  };
}

export function peopleSection(plan: Plan, context: RunbookContext): Section {
  const { author, approvals = [], policy, breakGlass } = context;
  const approvers = approvals.map(
    ({ by, at, own }) => `${by}, ${utc(at)}${own ? ', approving their own change' : ''}`,
  );
  const selfApproval = policy?.selfApproval ? '; self-approval is allowed on this cluster' : '';
  return {
    heading: 'People',
    blocks: [
      facts([
        ['Author', author ?? ''],
        ['Approvers', approvers.join('; ')],
        ['Policy', policy && `${counted(policy.approvers, 'approver')}${selfApproval}`],
        [
          'Break-glass',
          breakGlass && `${breakGlass.by}, ${utc(breakGlass.at)}: ${breakGlass.reason}`,
        ],
        boardNote(plan, 'implementer'),
        boardNote(plan, 'verifier'),
        boardNote(plan, 'workloadOwners'),
        boardNote(plan, 'escalation'),
        boardNote(plan, 'notify'),
      ]),
    ],
  };
}

export function environmentSection(plan: Plan): Section {
  const { tag, treatedAs, ansibleCore } = plan.kubespray;
  const { path, checksum, finalChecksum } = plan.inventory;
  const mirrors = stepsOfTask(plan, 'mirrors');
  return {
    heading: 'Pinned environment',
    blocks: [
      facts([
        ['Kubespray', treatedAs ? `${tag}, treated as ${treatedAs}` : tag],
        ['ansible-core', `${ansibleCore.from} or later, below ${ansibleCore.below}`],
        boardNote(plan, 'controller'),
        ['Inventory', `\`${path}\``],
        ['All its files, before', `\`${checksum}\``],
        ['All its files, after', `\`${finalChecksum}\``],
        [
          'Offline mirrors',
          mirrors.length > 0
            ? `Tried from each new host in ${stepReference(plan, mirrors)}`
            : 'No step tries a mirror',
        ],
        ['Plan digest', `\`${plan.digest}\``],
      ]),
    ],
  };
}
