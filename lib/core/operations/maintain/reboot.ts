import { isNode } from '../../inventory';
import { agree, listed, type Place } from '../../model';
import { allOf, pipeline, sh, type Shell } from '../../shell';
import { chunked } from '../schedule';
import { nothingToUndo } from '../shared/backout';
import { CONTROLLER, onHosts, type Drafting } from '../shared/drafting';
import { kubectl, onEachHost } from '../shared/tools';

const BOOT_IDS = '/var/tmp/quorate-boot-ids';
// The timer lets the command end first. Its file is in /run, so only a reboot removes it.
const REBOOT = sh`systemd-run --unit=quorate-reboot --on-active=3 --timer-property=AccuracySec=1s --timer-property=RemainAfterElapse=yes systemctl reboot`;
const TIMER_FILE = '/run/systemd/transient/quorate-reboot.timer';
// A system that can tell in neither way is rebooted.
const IF_REQUIRED = sh`test -e /etc/debian_version -a ! -e /run/reboot-required || needs-restarting -r 2>/dev/null || ${REBOOT}`;

const READY_WITH_BOOT_ID =
  '{range .items[*]}{.metadata.name}/Ready={.status.conditions[?(@.type=="Ready")].status} {.status.nodeInfo.bootID}{"\\n"}{end}';
const WAIT_MINUTES = 20;
const NOT_BACK =
  'Wait, and run it again. If a host stays away, read its console, and take out no other.';

function noteBootIds(draft: Drafting, about: string): void {
  const { cluster, kubectlHost } = draft;
  const output = '--output=jsonpath={range .items[*]}{.status.nodeInfo.bootID}{"\\n"}{end}';
  draft.command(
    {
      task: 'boot-ids',
      about,
      title: 'Note the boot IDs',
      where: onHosts(kubectlHost),
      why: 'A Node reads Ready for a while after its machine has gone. Only a new boot ID shows that it is back.',
      expected: 'No output.',
      onFailure: 'Wait until the API answers, and run it again.',
      estimatedMinutes: 1,
    },
    sh`${kubectl(cluster, kubectlHost)} get nodes ${output} > ${BOOT_IDS}`,
  );
}

function checkBootIds(draft: Drafting, hosts: readonly string[]): void {
  const { cluster, kubectlHost } = draft;
  const includes = hosts.map((host) => `${cluster.machine(host).nodeName}/Ready=True`);
  draft.check(
    {
      task: 'rebooted',
      about: hosts[0],
      title: `Check that ${listed(hosts)} ${agree(hosts, 'is', 'are')} Ready with a new boot ID`,
      where: onHosts(kubectlHost),
      why: 'It lists only the Nodes whose kubelet reports another boot ID than before.',
      expected: `${listed(includes)}.`,
      onFailure: NOT_BACK,
      estimatedMinutes: 5,
      waitMinutes: WAIT_MINUTES,
    },
    pipeline([
      sh`${kubectl(cluster, kubectlHost)} get nodes ${`--output=jsonpath=${READY_WITH_BOOT_ID}`}`,
      sh`grep -vFf ${BOOT_IDS}`,
    ]),
    { type: 'text', includes, excludes: [] },
  );
}

/** With no SSH, a person runs it at each host's console. */
function onTheHosts(draft: Drafting, hosts: readonly string[], script: Shell): [Place, Shell] {
  if (draft.hasNoSsh) return [onHosts(...hosts), script];
  return [CONTROLLER, onEachHost(draft.cluster, draft.inventoryPath, hosts, script)];
}

function checkNonePending(draft: Drafting, hosts: readonly string[], service: string): void {
  const tests = allOf(
    [sh`test ! -e ${TIMER_FILE}`, sh`systemctl is-active ${service}`],
    'one-line',
  );
  const line = 'every host is up';
  const [where, command] = onTheHosts(draft, hosts, tests);
  draft.check(
    {
      task: 'rebooted',
      about: hosts[0],
      title: `Check that ${listed(hosts)} ${agree(hosts, 'is', 'are')} up, with no reboot still to come`,
      where,
      why: 'The reboot’s timer is gone only once the machine has started again.',
      expected: `No host fails, and the last line is "${line}".`,
      onFailure: NOT_BACK,
      estimatedMinutes: 5,
      waitMinutes: WAIT_MINUTES,
    },
    allOf([command, sh`echo ${line}`]),
    { type: 'last-line', line },
  );
}

function send(draft: Drafting, hosts: readonly string[], script: Shell, condition = ''): void {
  const [where, command] = onTheHosts(draft, hosts, script);
  draft.command(
    {
      task: 'reboot',
      about: hosts[0],
      title: `Reboot ${listed(hosts)}${condition}`,
      where,
      why: 'The reboot starts three seconds after the command has ended.',
      expected: draft.hasNoSsh ? 'No error.' : 'Every host reports CHANGED, with rc=0.',
      onFailure: 'Look at the host’s uptime first: it may have rebooted all the same.',
      backout: nothingToUndo('None: the host comes back by itself.'),
      estimatedMinutes: 1,
    },
    command,
  );
}

export function reboot(
  draft: Drafting,
  hosts: readonly string[],
  when: true | 'if-required',
): void {
  const areNodes = isNode(draft.cluster, hosts[0]!);
  if (when === true && areNodes) {
    noteBootIds(draft, hosts[0]!);
    send(draft, hosts, REBOOT);
    return checkBootIds(draft, hosts);
  }
  if (when === true) send(draft, hosts, REBOOT);
  else send(draft, hosts, IF_REQUIRED, ', if the system asks for it');
  // One console's answer must not pass for all.
  for (const some of draft.hasNoSsh ? chunked(hosts, 1) : [hosts])
    checkNonePending(draft, some, areNodes ? 'kubelet' : 'etcd');
}
