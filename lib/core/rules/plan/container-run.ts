import type { StepRef } from '../../model';
import { containersIn, type Container } from '../../simulate';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, fileOf, grouped } from './trace-queries';

/** Kubespray's ansible.cfg keeps the facts in /tmp. */
function keepsFacts({ isFresh, image, mounts, setsFactCache }: Container): boolean {
  const mountsTmp = mounts.some((mount) =>
    /(:|(dst|destination|target)=)\/tmp\/?([:,]|$)/.test(mount),
  );
  // What a compose file mounts cannot be seen.
  return !isFresh || image === undefined || mountsTmp || setsFactCache;
}

function otherTag({ tag }: PlanContext, step: StepRef, { image = '' }: Container): Report[] {
  const imageTag = /kubespray:(v\d+\.\d+\.\d+)(@|$)/.exec(image)?.[1];
  if (imageTag === undefined || imageTag === tag) return [];
  const says = `runs Kubespray ${imageTag} from an image, and the plan is checked for ${tag}.`;
  const fix = `Use the image of ${tag}, or plan for ${imageTag}.`;
  return [atStep(step, says, { severity: 'block', fix })];
}

function lostFacts({ trace }: PlanContext, step: StepRef, container: Container): Report[] {
  if (keepsFacts(container)) return [];
  const runs = trace.runs.filter((run) => run.step.id === step.id);
  const [run] = runs;
  const needsCache = runs.some(({ playbook }) =>
    ['cluster', 'scale', 'upgrade'].includes(playbook),
  );
  if (!run || !needsCache || run.cluster.hosts.every(run.inLimit)) return [];
  const says = `runs ${fileOf(runs.at(-1)!)} with --limit in a new container, whose /tmp holds none of the facts that earlier steps gathered.`;
  const fix = 'Mount one folder at /tmp in every container, or run all the steps in one container.';
  return [atStep(step, says, { severity: 'acknowledge', fix })];
}

export const containerRun: PlanRule = {
  id: 'container-run',
  title: 'A playbook in a container has the planned release and the facts',
  severity: 'block',
  firesWhen:
    'A playbook runs from the image of another Kubespray tag, or with `--limit` in a new container that has no fact cache.',
  why: 'The image decides the release, whatever is checked out. Facts are cached in `/tmp`, which each `docker run` starts afresh.',
  fix: 'Use the image of the planned tag, and mount the same folder at `/tmp` each time.',
  upstream: ['ansible.cfg', 'Dockerfile'],
  checkPlan(context) {
    // A step that only opens a shell in the image decides the release of those that follow.
    const uses = context.trace.steps.flatMap(({ step, text = '' }) =>
      containersIn(text).map((container) => ({ step, container })),
    );
    if (uses.length === 0) return 'not-applicable';
    const reports = uses.flatMap(({ step, container }) => [
      ...otherTag(context, step, container),
      ...lostFacts(context, step, container),
    ]);
    return grouped(reports, ({ fix }) => fix).map(([first]) => first);
  },
};
