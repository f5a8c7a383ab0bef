import { expect, test } from 'vitest';
import { finding, foundIn, joinControlPlane } from '@/test/own-steps';
import { findingsOf, planFor, replace } from '@/test/plans';

const planned = (vars) =>
  findingsOf(planFor([replace('cp3', 'cp4')], { vars }), 'api-interruption');

test('a full run with a new control plane restarts every proxy', () => {
  expect(foundIn('api-interruption', joinControlPlane())).toMatchObject([
    finding('note', 'restarts the API proxy on w1, w2 and w3'),
  ]);
});

test('the planner reloads nginx, and restarts haproxy once', () => {
  expect(planned({})).toEqual([]);
  expect(planned({ loadbalancer_apiserver_type: 'haproxy' })).toMatchObject([
    finding('note', '10 to 15 seconds'),
  ]);
});

test('with no proxy, workers lose the API while their one server restarts', () => {
  expect(planned({ loadbalancer_apiserver_localhost: false })).toMatchObject([
    finding('note', 'every worker dials one of them'),
  ]);
});
