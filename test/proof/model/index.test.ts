import { expect, test } from 'vitest';
import { add, replace, STACKED } from '../../plans';
import { askedFor, layoutOf, planOn } from '../scenario';
import { replay } from '.';

/** The model's word on a plan, whatever the checker says of it. */
function harmsOf(layout, operations, edit = (steps) => steps) {
  const { steps } = planOn(layout, operations);
  return replay(edit(steps), layout, askedFor(layout, operations)).harms.join();
}

const dropping = (id) => (steps) => steps.filter((step) => step.id !== id);

test.each([
  [
    'an add beside a dead member',
    { dead: ['cp2'] },
    [replace('cp2', 'cp4', { order: 'add-first' })],
    /is down/,
  ],
  ['lost quorum', { dead: ['cp2', 'cp3'] }, [add('w3')], /quorum is lost/],
  ['an even count', {}, [add('cp4', STACKED)], /even/],
  [
    'a newcomer in first place',
    {},
    [add('cp4', STACKED, { position: 'first' }), add('cp5', STACKED)],
    /first/,
  ],
])('the naive model objects to %s', (_, layout, operations, harm) => {
  expect(harmsOf(layoutOf(layout), operations)).toMatch(harm);
});

test.each([
  ['etcd-servers:cp3', /--etcd-servers is stale/],
  ['reconcile', /etcd.env is stale/],
  ['reload-proxies', /proxy is stale/],
  ['repoint:cluster-info:cp1', /cluster-info is stale/],
])('the naive model notices when the step %s is left out', (id, harm) => {
  expect(harmsOf(layoutOf(), [replace('cp1', 'cp4')], dropping(id))).toMatch(harm);
});

test('the naive model notices the removal of a host that still stands first', () => {
  const harms = harmsOf(
    layoutOf({ dead: ['cp1'] }),
    [replace('cp1', 'cp4')],
    dropping('reorder:cp2'),
  );
  expect(harms).toMatch(/first control plane does not serve/);
});
