import type { Edits, Manifest, Plan } from '../../../model';
import { ANSIBLE_DEFAULTS, PLAIN_OUTPUT } from '../host-script';
import { approvalLine } from '../readme';
import { runNameOf } from '../run-name';
import { INVENTORY_FILES } from './inventory';
import { JUDGES } from './judges';
import { FLOW, JOURNAL, PROGRAMS } from './machinery';
import { GATES, OPTIONS } from './start-up';
import { stepBlocks } from './steps';
import { prose, source, words } from './text';

function facts(plan: Plan, edits: Edits, { approval, secrets }: Manifest): string {
  const { window, kubespray } = plan;
  const seconds = (instant?: string): string =>
    instant ? String(Math.floor(Date.parse(instant) / 1000)) : '';
  const values = {
    digest: plan.digest,
    run_name: runNameOf(plan.digest, approval?.changeId),
    is_signed: approval ? '1' : '',
    tag: kubespray.tag,
    is_fork: kubespray.treatedAs ? '1' : '',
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

/** Carries the plan out with POSIX sh, for a controller that has no Node. */
export function runScript(plan: Plan, edits: Edits, manifest: Manifest): string {
  const options = words(['-b', ...(plan.inventory.ansibleOptions ?? [])]);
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

reach() { locked ansible all -i "$QUORATE_INVENTORY" ${options} --limit="$1" -m raw -a "$2"; }
${[FLOW, PROGRAMS, JUDGES, JOURNAL, INVENTORY_FILES, GATES, OPTIONS].join('')}
export ${[...plainOutput, ...defaults].join(' \\\n  ')}
has_begun='' owed='' number=1
start_up "$@"
steps
wind_up
`;
}
