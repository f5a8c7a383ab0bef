import { EVIDENCE_KINDS, InputError, type EvidenceKind } from '../../model';

const AGAIN = 'and give all of its output';

function rerun(kind: EvidenceKind | undefined): string {
  return kind
    ? `Run \`${EVIDENCE_KINDS[kind].command}\` ${AGAIN}.`
    : `Run the command again, or the script from \`quorate collect\`, ${AGAIN}.`;
}

/** `what` is a clause such as "the table has no closing line". */
export function cutShort(kind: EvidenceKind | undefined, what: string): InputError {
  const subject = kind ? `The output with the ${EVIDENCE_KINDS[kind].label}` : 'The output';
  return new InputError({ cause: `${subject} is cut short or damaged: ${what}. ${rerun(kind)}` });
}

const TELLTALES: [RegExp, EvidenceKind][] = [
  [/"members"|"peerURLs"/, 'etcd-members'],
  [/"Endpoint"|"dbSize"/, 'etcd-status'],
  [/"endpoint".*"health"/s, 'etcd-health'],
  [/"alarms"/, 'etcd-alarms'],
  [/"header"/, 'etcd-members'],
  [/"clientVersion"/, 'kube-version'],
  [/"PodDisruptionBudget/, 'budgets'],
  [/"Pod(List)?"/, 'pods'],
  [/"PersistentVolume(List)?"/, 'volumes'],
  [/"Node(List)?"/, 'nodes'],
];

/** Which command a piece of JSON seems to come from. */
export function guessKind(text: string): EvidenceKind | undefined {
  return TELLTALES.find(([pattern]) => pattern.test(text))?.[1];
}

const ERROR_LINE = new RegExp(
  [
    '^(Error|error|ERROR|FATAL|fatal|panic|sudo|ssh)\\b[:! ]',
    '^\\[ERROR\\]',
    '^(The connection to the server|Unable to connect|Could not (open|read|find)|unable to load)',
    '(command not found|: not found|No such file or directory|Permission denied)',
    '\\| (FAILED|UNREACHABLE)',
  ].join('|'),
);

const CHATTER = new RegExp(
  [
    '^(Warning:|WARNING:|\\[(DEPRECATION )?WARNING\\]|[WIE]\\d{4} \\d|\\{"level":"(warn|info)")',
    '^(Connection to \\S+ closed|Shared connection to|Last login:|\\[sudo\\] password|Defaulted container)',
    '^(Client|Kustomize) Version:',
    '^(```|---$)',
  ].join('|'),
);

/** Lines that come with output, and say nothing of the cluster. */
export function isChatter(line: string): boolean {
  return CHATTER.test(line);
}

export function isErrorLine(line: string): boolean {
  return ERROR_LINE.test(line);
}
