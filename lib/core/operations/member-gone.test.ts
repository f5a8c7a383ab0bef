import { expect, test } from 'vitest';
import { health, memberList, planWith } from '@/test/evidence';
import { blockingRules, findingsOf, playbookRuns, replace } from '@/test/plans';

const TAGS = ['v2.26.1', 'v2.28.1', 'v2.30.0', 'v2.31.0'];
const CASES = [
  ['cp3', 'cp4', []],
  ['cp3', 'cp4', ['cp3']],
  ['cp1', 'cp4', []],
  ['cp1', 'cp1', ['cp1']],
];

test.each(TAGS.flatMap((tag) => CASES.map((one) => [tag, ...one])))(
  'on %s, %s is replaced by %s after its member was removed by hand (down: %j)',
  (tag, host, successor, unreachable) => {
    const members = ['cp1', 'cp2', 'cp3'].filter((one) => one !== host);
    const change = { operations: [replace(host, successor)], unreachable };
    const plan = planWith(change, [memberList(members), health(members)], { tag });

    expect(blockingRules(plan)).toEqual([]);
    expect(findingsOf(plan, 'add-before-remove')).toEqual([]);
    expect(playbookRuns(plan).join()).not.toContain('remove-node.yml');
    expect(plan.steps.map(({ command }) => command).join()).not.toContain('member remove');
    expect(Math.max(...plan.timeline.map(({ voters }) => voters.length))).toBe(3);
    expect(plan.timeline.at(-1).voters.toSorted()).toEqual([...members, successor].toSorted());
  },
);
