export { readTaint } from './checks/labels';
export { mirrorScript } from './add/check-mirrors';
export { DriftChanges } from './fix-drift';
export { resolveIntent } from './intent';
export { askedOf, labRunOf, workOf } from './lab-runs';
export { planSteps } from './planner';
export { keptByRebuild } from './replace/rebuild';
export { etcdctl } from './shared/tools';
