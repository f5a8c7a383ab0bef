import type { Action, MemberReference } from '../../model';
import { isLiteral, optionSpec, parseScript, readOptions, UNKNOWN, type Word } from '../../shell';
import { isPlaceForSnapshot } from './scratch-paths';

const OPTIONS = optionSpec(
  `--write-out,-w --endpoints --cacert --cert --key --peer-urls --user --password --limit
   --command-timeout --dial-timeout --consistency`,
  '--learner --cluster --prefix --keys-only --count-only --print-value-only --hex --debug',
);

const READING = ['endpoint', 'alarm list', 'snapshot status', 'version', 'get'];

const URL_HOST = /^(?:https?:)?(?:\/\/)?(?:\[([\da-f:]+)\]|(\d+(?:\.\d+){3}))(?::\d*)?$/i;

function addressIn(text: string): string | undefined {
  const match = URL_HOST.exec(text.replaceAll('\\', ''));
  return match?.[1] ?? match?.[2];
}

/** Follows the usual way to find an ID: `$(etcdctl member list | grep X | cut …)`. */
function readMemberReference(word: Word): MemberReference {
  if (isLiteral(word)) {
    return /^[\da-f]{1,16}$/i.test(word.text)
      ? { by: 'id', id: word.text.toLowerCase().replace(/^0+/, '') }
      : { by: 'unknown' };
  }
  const commands = word.substitutions.flatMap((script) =>
    parseScript(script).pipelines.flatMap((pipeline) => pipeline.commands),
  );
  const searches = commands.filter(({ words }) => words[0]?.text === 'grep');
  const args = searches[0]?.words.slice(1).map(({ text }) => text) ?? [];
  const terms = args.filter((arg) => !/^-[Fwe]+$/.test(arg));
  const [term] = terms;
  if (searches.length !== 1 || terms.length !== 1 || term!.includes(UNKNOWN))
    return { by: 'unknown' };
  const address = addressIn(term!);
  return address ? { by: 'address', address } : { by: 'name', name: term! };
}

const RESTORE_OPTIONS = optionSpec(
  `--data-dir --name --initial-cluster --initial-cluster-token --initial-advertise-peer-urls
   --bump-revision --endpoints --cacert --cert --key`,
  '--skip-hash-check --mark-compacted',
);

/** `snapshot restore`, of etcdutl or of an older etcdctl. */
export function readRestore(args: readonly string[]): Action | undefined {
  const options = readOptions(args, RESTORE_OPTIONS);
  const [noun, verb, file = ''] = options.positionals;
  if (noun !== 'snapshot' || verb !== 'restore') return undefined;
  if (options.unknown.length > 0 || options.last('--initial-cluster')?.includes(','))
    return { type: 'unknown', reason: 'a restore is followed only as a cluster of one' };
  const snapshot = file.endsWith('/member/snap/db') ? undefined : file.replaceAll(UNKNOWN, '…');
  return { type: 'restore', into: options.last('--data-dir') ?? 'default.etcd', snapshot };
}

export function readEtcdctl(words: readonly Word[], defaultEndpoints: string | undefined): Action {
  const options = readOptions(
    words.map(({ text }) => text),
    OPTIONS,
  );
  const command = options.positionals.join(' ');
  const is = (start: string): boolean => `${command} `.startsWith(`${start} `);
  if (is('snapshot restore')) return readRestore(words.map(({ text }) => text))!;
  const [strange] = options.unknown;
  if (strange !== undefined)
    return {
      type: 'unknown',
      reason: `what ${strange.split('=')[0]} does to etcdctl is not known`,
    };
  const endpoints = options.last('--endpoints') ?? defaultEndpoints ?? '';
  const port = Number(/:(\d+)\/?(?:,|$)/.exec(endpoints)?.[1] ?? 2379);
  const operand = options.positionals[2];
  if (is('member list')) return { type: 'read', lists: { of: 'members', port } };
  const asksOthers = options.has('--cluster') || endpoints.includes(',');
  if (is('endpoint') && asksOthers) return { type: 'read', sees: 'members' };
  if (is('member promote')) return { type: 'member-promote' };
  if (READING.some(is)) return { type: 'read' };
  if (is('move-leader')) return { type: 'precaution', name: 'move-leader' };
  if (is('snapshot save') && operand !== undefined) {
    if (!isPlaceForSnapshot(operand)) return { type: 'unknown', reason: `it writes to ${operand}` };
    return { type: 'precaution', name: 'snapshot' };
  }
  if (is('member remove') && operand !== undefined) {
    const word = words.findLast(({ text }) => text === operand)!;
    return { type: 'member-remove', port, member: readMemberReference(word) };
  }
  const address = addressIn(options.last('--peer-urls') ?? '');
  if (is('member add') && operand !== undefined && address !== undefined) {
    return { type: 'member-add', port, name: operand, address, learner: options.has('--learner') };
  }
  const name = options.positionals.slice(0, 2).join(' ');
  return { type: 'unknown', reason: `Quorate does not know this form of etcdctl ${name}` };
}
