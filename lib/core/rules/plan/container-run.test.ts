import { expect, test } from 'vitest';
import { methodOf } from '@/lib/core/carry';
import { finding, foundIn, joinWorker, removeWorker } from '@/test/own-steps';
import { blockingRules, planFor } from '@/test/plans';

const IMAGE = 'quay.io/kubespray/kubespray';
const under = (wrapper, steps) =>
  steps.map((step) => (step.run ? { run: `${wrapper} ${step.run}` } : step));
const found = (wrapper, steps) => foundIn('container-run', under(wrapper, steps));

test('a removal from the planned image is sound, and is left to a person to run', () => {
  const plan = planFor({ steps: under(`docker run --rm ${IMAGE}:v2.30.0`, removeWorker()) });
  expect(blockingRules(plan)).toEqual([]);
  expect(methodOf(plan, plan.steps[0]).by).toBe('person');
});

test('the image of another tag is another release', () => {
  expect(found(`podman run ${IMAGE}:v2.28.0`, removeWorker())).toMatchObject([
    finding('block', 'v2.28.0'),
  ]);
});

test('a new container has no facts, unless /tmp is mounted', () => {
  expect(found(`docker run ${IMAGE}:v2.30.0`, joinWorker())).toMatchObject([
    finding('acknowledge', 'facts'),
  ]);
  expect(found(`docker run -v ./facts:/tmp ${IMAGE}:v2.30.0`, joinWorker())).toEqual([]);
  expect(found('docker exec kubespray', joinWorker())).toEqual([]);
});
