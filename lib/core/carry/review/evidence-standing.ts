import {
  does,
  InputError,
  listed,
  type ClusterRequest,
  type EvidenceUse,
  type Finding,
  type Plan,
  type PlanRequest,
  type Unmet,
} from '../../model';
import { EVIDENCE_RULES } from '../../rules';
import { when } from './conditions';
import { newFindings } from './finding-meaning';
import { rejudge, type StoredPlan } from './rejudge';

/** How a stored plan stands against the evidence as it is now. */
export interface EvidenceStanding {
  /** Findings that its reviewers never saw. These put the plan out of date. */
  raised: Unmet[];
  /** These only hold up a start, until the evidence is collected again. */
  tooOld: Unmet[];
  missing: Unmet[];
}

export const NOTHING_TO_JUDGE: EvidenceStanding = { raised: [], tooOld: [], missing: [] };

export const NO_EVIDENCE: Unmet = {
  code: 'evidence-missing',
  cause: 'This cluster’s policy needs evidence before a start, and there is none. Collect it.',
};

const needingReason = (findings: Finding[], wanted: string): Finding[] =>
  findings.filter(({ rule, severity }) => rule === wanted && severity !== 'note');

function tooOld(plan: Plan, findings: Finding[], uses: EvidenceUse[]): Unmet[] {
  const advice = 'Collect it again; the approval holds unless it raises a new finding.';
  if (plan.evidence && uses.length === 0) {
    return [{ code: 'evidence-old', cause: `This plan’s evidence was forgotten. ${advice}` }];
  }
  const [relied] = needingReason(findings, 'evidence-stale');
  if (relied) return [{ code: 'evidence-old', cause: `${relied.message} ${advice}` }];
  // Without quorum the API lists no Nodes.
  if (plan.steps.some((step) => does(step, 'restore'))) return [];
  // No plan rests on nothing: one dead host stops any playbook.
  const nodes = uses.filter(({ kind }) => kind === 'nodes');
  const witnesses = nodes.length > 0 ? nodes : uses;
  return when(
    witnesses.length > 0 && witnesses.every(({ stale }) => stale),
    'evidence-old',
    `This evidence is older than the cluster’s policy allows: ${listed(witnesses.map(({ label }) => label))}. ${advice}`,
  );
}

/** What the evidence shows comes first, and then what follows from it for the steps. */
function causesOf(raised: Finding[]): Unmet[] {
  const isDirect = ({ rule }: Finding): boolean => EVIDENCE_RULES.some(({ id }) => id === rule);
  return [...raised.filter(isDirect), ...raised.filter((one) => !isDirect(one))].map(
    ({ rule, severity, message }) => ({
      code: 'new-finding',
      cause: `The evidence now raises ${rule}${severity === 'block' ? ', which blocks' : ''}: ${message}`,
    }),
  );
}

function judgeStanding(stored: StoredPlan, request: ClusterRequest): EvidenceStanding {
  const now = rejudge(stored, request);
  // What follows from age alone is no new finding, so it must hold for fresh evidence too.
  const ageless = (): ReturnType<typeof rejudge> =>
    rejudge(stored, { ...request, maxEvidenceAgeMinutes: Infinity });
  let raised = newFindings(stored.plan, now);
  if (raised.length > 0 && now.uses.some(({ stale }) => stale)) {
    raised = newFindings(stored.plan, ageless());
  }
  const unseen = needingReason(now.findings, 'evidence-missing').map(({ message }) => ({
    code: NO_EVIDENCE.code,
    cause: `${message} This cluster’s policy needs that evidence before a start.`,
  }));
  return {
    raised: causesOf(raised),
    tooOld: tooOld(stored.plan, now.findings, now.uses),
    missing: now.uses.length === 0 ? [NO_EVIDENCE] : unseen,
  };
}

/** `request` has the inventories and the tag that the plan was made from, and today's evidence. */
export function evidenceStanding(
  stored: StoredPlan,
  request: ClusterRequest & Pick<PlanRequest, 'target'>,
): EvidenceStanding {
  try {
    return judgeStanding(stored, request);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const raised = error.problems.map(({ cause }) => ({
      code: 'new-finding',
      cause: `This plan no longer fits the evidence: ${cause}`,
    }));
    return { ...NOTHING_TO_JUDGE, raised };
  }
}
