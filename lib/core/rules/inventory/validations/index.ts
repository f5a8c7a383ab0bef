import {
  orUnknown,
  placeOf,
  Unknown,
  validationsOf,
  type ValidationFact,
  type ValidationStage,
} from '../../../inventory';
import { groupBy, type Release, type RunView, type SourceLocation } from '../../../model';
import { alikeNodes } from '../alike-nodes';
import { affected, whereSet } from '../nodes';
import { Settings, type Check } from './check';
import { GENERAL_CHECKS } from './general';
import { NETWORK_CHECKS } from './network';

export interface FailedValidation {
  message: string;
  fix: string;
  /** Left out where it fails throughout the cluster. */
  hosts?: string[];
  at?: SourceLocation;
  stage: ValidationStage;
  /** `ignore_assert_errors` skips it. */
  ignorable: boolean;
}

export const CHECKS: Record<string, Check> = { ...GENERAL_CHECKS, ...NETWORK_CHECKS };

/** The hosts on which Kubespray reaches each file of checks. */
function reaches(settings: Settings, { place }: ValidationFact): boolean {
  if (place === undefined || place === 'preinstall') return true;
  if (place === 'kube-vip')
    return settings.isIn('kube_control_plane') && settings.isOn('kube_vip_enabled');
  if (!settings.isIn('k8s_cluster')) return false;
  if (place === 'cilium') return settings.usesCilium();
  return settings.text('kube_network_plugin') === (place === 'calico' ? 'calico' : 'custom_cni');
}

const failures = new WeakMap<RunView, FailedValidation[]>();

/**
 * Kubespray's own validations that this inventory fails, apart from those that have a rule of their
 * own. Every node is judged, since under `--limit` a check that runs once may run on any of them.
 */
export function failedValidations(view: RunView, release: Release): FailedValidation[] {
  const found =
    failures.get(view) ?? validationsOf(release).flatMap((fact) => failuresOf(fact, view, release));
  failures.set(view, found);
  return found;
}

function failuresOf(fact: ValidationFact, view: RunView, release: Release): FailedValidation[] {
  const check = CHECKS[fact.check];
  if (!check) return [];
  const failed = alikeNodes(view).flatMap((hosts) => {
    const settings = new Settings(view, release, hosts[0]);
    const failure = orUnknown(() => reaches(settings, fact) && check(settings, fact));
    return failure && !(failure instanceof Unknown) ? [{ hosts, failure }] : [];
  });

  const { stage, ignorable } = placeOf(fact, release);
  return [...groupBy(failed, ({ failure }) => failure[0]).values()].map((cases) => {
    const [
      {
        failure,
        hosts: [first],
      },
    ] = cases;
    const { who, hosts } = affected(
      view,
      cases.flatMap((each) => each.hosts),
    );
    return {
      message: `${failure[0]} (on ${who}).`,
      fix: failure[1],
      hosts,
      at: whereSet(view, first, fact.variable),
      stage,
      ignorable: ignorable ?? fact.ignorable ?? false,
    };
  });
}
