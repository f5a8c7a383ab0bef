import {
  listed,
  MEMBERSHIP_LABEL,
  type Membership,
  type StepRef,
  type TracedStep,
} from '../../model';
import type { PlanRule } from '../rule';
import { atStep, grouped, hostsIn } from './trace-queries';

interface Move {
  step: StepRef;
  type: 'join' | 'leave';
  what: Membership;
  host: string;
}

const CHECK: Record<Membership, string> = {
  node: 'kubectl get nodes',
  member: 'etcdctl member list -w table',
  eventsMember: 'etcdctl member list -w table against port 2383',
};

/** Each move that no check proves before the plan ends, or before the host moves back. */
function unprovenMoves(steps: readonly TracedStep[]): Move[] {
  const open = new Map<string, Move>();
  const passedOver: Move[] = [];
  for (const { step, actions, verifies } of steps) {
    for (const { host, what, is } of verifies) {
      const move = open.get(`${what} ${host}`);
      if (move && is === (move.type === 'join' ? 'up' : 'absent')) open.delete(`${what} ${host}`);
    }
    for (const action of actions.filter((one) => 'what' in one)) {
      for (const host of action.hosts) {
        const earlier = open.get(`${action.what} ${host}`);
        if (earlier && earlier.type !== action.type) passedOver.push(earlier);
        open.set(`${action.what} ${host}`, { step, type: action.type, what: action.what, host });
      }
    }
  }
  return [...passedOver, ...open.values()];
}

export const unprovenChange: PlanRule = {
  id: 'unproven-change',
  title: 'A check proves each join and each removal',
  severity: 'acknowledge',
  firesWhen: 'A Node or an etcd member comes or goes, and no later check lists them.',
  why: 'Kubespray can skip a join or a removal and still end green. Without a check, the record can only say that it was stated.',
  fix: 'Add `kubectl get nodes`, or `etcdctl member list`, with no filter. Quorate works out what it must show.',
  checkPlan({ trace }) {
    const movesAny = trace.steps.some(({ actions }) => actions.some((one) => 'what' in one));
    if (!movesAny) return 'not-applicable';
    return grouped(unprovenMoves(trace.steps), ({ step }) => step.id).map((moves) => {
      const hosts = hostsIn(moves);
      const kinds = [...new Set(moves.map(({ what }) => what))];
      const verb = moves[0].type === 'join' ? 'joins' : 'removes';
      const says = `${verb} ${listed(hosts)} as ${listed(kinds.map((what) => MEMBERSHIP_LABEL[what]))}, and no later check proves it.`;
      const fix = `Add ${listed(kinds.map((what) => CHECK[what]))} after it, with no filter.`;
      return atStep(moves[0].step, says, { severity: 'acknowledge', fix, hosts });
    });
  },
};
