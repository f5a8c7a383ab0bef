import {
  collectionVersions,
  CONTAINER_INVENTORY,
  isOutside,
  LIST_COLLECTION,
} from '../../../inventory';
import type { Edits, Manifest, Plan } from '../../../model';
import { ANSIBLE_DEFAULTS, PLAIN_OUTPUT } from '../host-script';
import { adHocArgv } from '../methods';
import { approvalLine } from '../readme';
import { runNameOf } from '../run-name';
import { isContained, needsPlannedPath, unattendedArgv } from '../unattended';
import { INVENTORY_FILES } from './inventory';
import { JUDGES } from './judges';
import { FLOW, JOURNAL, PROGRAMS } from './machinery';
import { GATES, OPTIONS } from './start-up';
import { commandWords, stepBlocks } from './steps';
import { prose, source, words } from './text';

function facts(plan: Plan, edits: Edits, { approval, secrets }: Manifest): string {
  const { window, kubespray, profile } = plan;
  const seconds = (instant?: string): string =>
    instant ? String(Math.floor(Date.parse(instant) / 1000)) : '';
  const values = {
    digest: plan.digest,
    run_name: runNameOf(plan.digest, approval?.changeId),
    is_signed: approval ? '1' : '',
    tag: kubespray.tag,
    is_fork: kubespray.treatedAs ? '1' : '',
    via: profile?.via ?? 'checkout',
    planned_path: needsPlannedPath(plan) ? plan.inventory.path : '',
    mounted_at: isContained(plan) ? CONTAINER_INVENTORY : '',
    profile_user: profile?.user ?? '',
    profile_key: profile?.privateKey ?? '',
    profile_passwords: `${profile?.askBecomePass ? ' BECOME' : ''}${profile?.askVaultPass ? ' VAULT' : ''}`,
    ansible_from: kubespray.ansibleCore.from,
    ansible_below: kubespray.ansibleCore.below,
    window: window ? `from ${window.start} to ${window.end}` : '',
    window_opens: seconds(window?.start),
    window_closes: seconds(window?.end),
    first_hosts_file: edits.start.hostsFile,
    new_file_umask: secrets === 'included' ? '077' : '022',
    step_count: String(plan.steps.length),
  };
  return Object.entries(values)
    .map(([name, value]) => `${name}=${words([value])}`)
    .join('\n');
}

/** The functions whose text depends on how the team runs Kubespray. */
function profileFunctions(plan: Plan): string {
  const { extraVars = [], launcher = [] } = plan.controller ?? {};
  const { includes, excludes } = collectionVersions(plan.kubespray.tag, plan.kubespray.treatedAs);
  const outside = extraVars
    .filter(({ path }) => isOutside(path))
    .map(
      ({ path, given }) =>
        `${words([path])}) say ${given.startsWith('/') ? '' : '"$checkout"/'}${words([given])} ;;`,
    );
  const version = unattendedArgv(plan, [...launcher, 'ansible-playbook', '--version']);
  return source`reach() { locked ${commandWords(adHocArgv(plan))} --limit="$1" -m raw -a "$2"; }
ansible_version() { ${commandWords(version)}; }
has_collection() { ${words(LIST_COLLECTION)} >"$work/output" 2>&1 && holds ${words(includes)} && lacks ${words(excludes)}; }
extra_vars_files() { ${extraVars.length > 0 ? `say ${words(extraVars.map(({ path }) => path))}` : ':'}; }
outside_path() { case $1 in ${outside.join(' ')} *) return 1 ;; esac; }`;
}

/** Carries the plan out with POSIX sh, for a controller that has no Node. */
export function runScript(plan: Plan, edits: Edits, manifest: Manifest): string {
  const plainOutput = Object.entries(PLAIN_OUTPUT).map(([name, value]) => `${name}=${value}`);
  const defaults = Object.entries(ANSIBLE_DEFAULTS).map(
    ([name, value]) => `${name}="\${${name}:-${value}}"`,
  );
  return source`#!/bin/sh
# Carries out one Quorate plan, and resumes it after a stop. Try: sh run.sh --help
# The steps come first, and the functions that they use follow.
#
# The plan's words are quoted text, whatever they hold:
# shellcheck disable=SC1003,SC1112,SC2016,SC2088
set -eu

${facts(plan, edits, manifest)}

steps() {
  say ${prose(plan.title)} "Plan $digest" ${prose(approvalLine(manifest))}
  inventory_becomes ${words([edits.start.hostsFile, plan.inventory.checksum])}

${stepBlocks(plan, edits, manifest)}
}

${profileFunctions(plan)}
${[FLOW, PROGRAMS, JUDGES, JOURNAL, INVENTORY_FILES, GATES, OPTIONS].join('')}
export ${[...plainOutput, ...defaults].join(' \\\n  ')}
has_begun='' owed='' rewound='' number=1
start_up "$@"
steps
wind_up
`;
}
