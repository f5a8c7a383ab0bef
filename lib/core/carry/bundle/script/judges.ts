import { ETCD_PORTS, MASK } from '../../../inventory';
import {
  does,
  END_OF_OUTPUT,
  type Addressed,
  type Expectation,
  type Plan,
  type Step,
} from '../../../model';
import { NOT_SEEN_TO_END } from '../../judge';
import { clusterNotAsked } from '../../judge/etcd-checks';
import { sentencesOf } from '../../judge/own-words';
import { HELPER_HOSTS } from '../../judge/recap';
import { hostsDrainedBy } from '../../run/judge';
import { hostsInRecap, hostsWithinLimit } from '../../run/recap-hosts';
import { MOST_KEPT } from '../host-script';
import type { CheckStep } from '../look-first';
import { prose, source, words } from './text';

/** Stricter than the dashboard's judge, never laxer: what they cannot read does not pass. */
export const JUDGES = source`
# Judges. Each reads the last command's $status and output, and says in $why what is wrong.

miss() { why=$*; return 1; }

# The output without colours and other codes for a terminal.
plain() {
  esc=$(printf '\033') bell=$(printf '\007')
  LC_ALL=C sed "s#$esc\[[0-?]*[ -/]*[@-~]##g; s#$esc][^$bell$esc]*$bell##g; s#\${esc}[()].##g; s#\${esc}[=>]##g
    s/$(printf '\r')*\$//; s/$(printf '\302\240')/ /g; s/$(printf '\342\200\213')//g" "$work/output" | tr '\r' '\n'
}

lines() {
  plain | LC_ALL=C sed 's/^[[:space:]]*//; s/[[:space:]]*$//' |
    grep -avE '^(Warning:|\[(DEPRECATION )?WARNING\]|[WI][0-9]{4} [0-9]|\{"level":"(warn|info)"|(${END_OF_OUTPUT})?$)' || true
}

# Without what may be a prompt, a command or a remark, which prove nothing.
sure_lines() {
  lines | grep -avE -e '^([$#%] |\++ [[:alnum:]_./]|[^ ]*@.*[#$%]( |$)|WARNING:|E[0-9]{4} [0-9]|(Client|Kustomize) Version:)' \
    -e '^(Shared c|C)onnection to |^(sudo |env )?[^ ]*(kubectl|etcdctl[.sh]*) ' || true
}

exited_0() { [ "$status" = 0 ] || miss "the exit status is $status"; }

was_seen_to_end() { [ "$status" != ${String(NOT_SEEN_TO_END)} ] || miss 'the command was not seen to end'; }

is_whole() { [ "$(wc -c <"$work/output")" -le ${String(MOST_KEPT)} ] || miss 'the output is too long to be judged'; }

# holds_no_error [BUT_THIS]
holds_no_error() {
  ! lines | grep -avxF -e "\${1:-}" | grep -aqiE \
    -e '^(error|fatal|panic|sudo|ssh)[:! ]|^\[error\]|^(the connection to|unable to|could not) ' \
    -e 'command not found|: not found|no such file or directory|permission denied|\| (failed|unreachable)' ||
    miss 'the output holds an error'
}

succeeded() { exited_0 && is_whole && holds_no_error; }

# 192.0.2.1 is not in 192.0.2.11.
mentions() {
  literal=$(printf '%s\n' "$1" | sed 's/[][\\.*^$+?(){}|]/\\&/g')
  LC_ALL=C grep -aqE "(^|[^[:alnum:]_.-])$literal([^[:alnum:]_.-]|[.][^[:alnum:]_]|[.]?\$)"
}
holds() { for word; do sure_lines | mentions "$word" || miss "the output lacks $word" || return 1; done; }
lacks() {
  ! lines | grep -aqF '${MASK}' || miss 'part of the output is masked' || return 1
  for word; do ! lines | mentions "$word" || miss "the output holds $word" || return 1; done
}
does_not_say() {
  for word; do ! lines | tr '\n' ' ' | grep -aqF -e "$word" || miss 'the output is the words of the plan' || return 1; done
}
prints_something() { [ -n "$(sure_lines)" ] || miss 'there is no output'; }
prints_nothing() { [ -z "$(lines)" ] || miss 'there is output, and there should be none'; }

ends_with() {
  ! plain | grep -aqiE 'No hosts matched|hosts list is empty|no hosts to target|Could not match supplied host' ||
    miss 'Ansible ran on no host' || return 1
  ! lines | grep -aqE '^[^ ]+ \| (FAILED|UNREACHABLE)' || miss 'a host failed' || return 1
  [ "$(lines | tail -n 1)" = "$1" ] || miss "the last line is not: $1"
}

ansible_core_between() {
  lines | awk -v from="$1" -v below="$2" '
    function number(version, part) { split(version, part, "."); return part[1] * 1e6 + part[2] * 1e3 + part[3] }
    /^ansible(-playbook)? (\[core )?[0-9]/ && !found { found = number($2 == "[core" ? $3 : $2) }
    END { exit !(found >= number(from) && found < number(below)) }' ||
    miss "ansible-core is not $1 or later and below $2"
}

# Each word after the first must be a line of $work/found.
all_found() {
  fault=$1
  shift
  for word; do grep -qxF -e "$word" "$work/found" || miss "$word: $fault" || return 1; done
}

# Each line of $work/found must be one of the words after the first.
only_found() {
  fault=$1
  shift
  say "$@" >"$work/allowed"
  ! grep -aqvxFf "$work/allowed" "$work/found" || miss "$fault"
}

no_server_but() {
  lines | grep -aF '://' | sed 's#[a-z]*://#,//#g' | tr -s ' \t,;="'"'" '\n' |
    sed -n 's#^//\([^/]*\).*#\1#p; t
      /:[0-9][0-9]*$/p' >"$work/found"
  only_found 'the output names a server that it should not' "$@"
}

# The name, status and version in each row of the last list. A row that is not whole has no status.
node_rows() {
  lines | awk '
    $1 == "NAME" && $2 == "STATUS" && $5 == "VERSION" { width = NF > 10 ? 10 : NF; rows = ""; next }
    width { sub(/^node\//, ""); rows = rows $1 " " (NF < width || $5 !~ /^v[0-9]/ ? "?" : $2) " " $5 "\n" }
    END { printf "%s", rows }'
}

lists_nodes() {
  [ -n "$(node_rows)" ] || miss 'the output is no list of Nodes' || return 1
  ! node_rows | grep -aqF ' ? ' || miss 'a row of the list is not whole'
}

nodes_ready() {
  node_rows | awk '$2 ~ /^Ready(,|$)/ { print $1 }' >"$work/found"
  all_found 'not Ready' "$@"
}

nodes_schedulable() {
  node_rows | awk '$2 == "Ready" { print $1 }' >"$work/found"
  all_found 'not Ready, or cordoned' "$@"
}

# nodes_at VERSION NAME...
nodes_at() {
  node_rows | awk -v version="v$1" '{ sub(/[-+].*/, "", $3) } $3 == version { print $1 }' >"$work/found"
  fault="not at v$1"
  shift
  all_found "$fault" "$@"
}

nodes_absent() {
  node_rows | cut -d ' ' -f 1 >"$work/found"
  for name; do ! grep -qxF -e "$name" "$work/found" || miss "$name is still a Node" || return 1; done
}

no_node_but() {
  node_rows | cut -d ' ' -f 1 >"$work/found"
  only_found 'a Node is listed that the plan does not know' "$@"
}

# The rows of etcdctl's table, or of its plain list of members, with the cells between bars.
etcd_rows() {
  lines | sed '/^[0-9a-f]*, [a-z]*started/ { s/, /|/g; s/^/|/; }' | grep -a '^|' |
    tr -d ' []' | tr '[:upper:]' '[:lower:]' | grep -avE '^\|(id\||endpoint\||\|)'
}

# etcd_shows members|health 'PORTS OF THE OTHER ETCD' RULE,HOST,ADDRESS...
# Each host must have a row that is well ("must"), or any row ("listed"), or need have none ("may").
etcd_shows() {
  table=$1 ports=$2
  shift 2
  [ "$(lines | grep -ac '^+-')" -ne 2 ] || miss 'the table has no closing line' || return 1
  why=$(etcd_rows | awk -F '|' -v table="$table" -v ports=" $ports " -v hosts="$*" '
    function refuse(text) { print text; refused = 1; exit 1 }
    BEGIN { count = split(hosts, entry, " ") }
    {
      at = table == "members" ? $5 : $2
      sub(/,.*/, "", at); sub(/^https?:\/\//, "", at)
      port = at; sub(/.*:/, "", port); sub(/:[0-9]+$/, "", at)
      if (index(ports, " " port " ")) refuse("the output is of the other etcd cluster")
      if (table == "members" && ($3 !~ /started$/ || $7 == "true")) refuse("a member is no voter")
      short = at
      if (at ~ /[a-z]/) sub(/[.].*/, "", short)
      for (n = 1; n <= count; n++) {
        split(entry[n], field, ",")
        if (!(n in well) && (at == field[3] || at == field[2] || short == field[2])) break
      }
      # A host whose address is unknown may have any row.
      if (n > count) for (n = 1; n <= count; n++) if (!(n in well) && entry[n] ~ /,$/) break
      if (n > count) refuse("etcd has a member that the plan does not know")
      well[n] = table == "members" ? $3 == "started" && $4 != "" : $3 == "true" && $5 == ""
    }
    END {
      if (refused) exit 1
      for (n = 1; n <= count; n++) {
        split(entry[n], field, ",")
        if (field[1] != "may" && !(n in well)) refuse(field[2] ": not listed")
        if (field[1] == "must" && !well[n]) refuse(field[2] (table == "members" ? ": not started" : ": not healthy"))
      }
    }')
}

# etcdctl exits 1 where a member that is known to be down is asked too.
only_a_member_failed() {
  is_whole && holds_no_error 'Error: unhealthy cluster' || return 1
  { [ "$status" -le 1 ] && etcd_rows | grep -aqF '|false|'; } || succeeded
}

# An author may have asked for JSON, or for other columns.
is_no_table() { succeeded && [ -z "$(node_rows)$(etcd_rows)" ] && [ -n "$(lines)" ]; }

recaps() { lines | awk '/^(PLAY|TASK) \[/ { inside = 0 } /PLAY RECAP/ { inside = 1 } inside'; }

no_host_failed() { ! recaps | grep -aqE ' (failed|unreachable)=0*[1-9]' || miss 'a host failed'; }

# Ansible exits 0 when it has run on no host at all.
recap_shows() {
  lines | awk '/PLAY RECAP/ { late = 0 } /^(PLAY|TASK) \[/ { late = 1 } END { exit late }' ||
    miss 'the last recap is missing' || return 1
  ! recaps | grep -a ' : ok=' | grep -aqvE ' unreachable=0 +failed=0' || miss 'the recap is not whole' || return 1
  recaps | awk '$2 == ":" && $3 ~ /^ok=/ { print $1 }' >"$work/found"
  grep -qvx localhost "$work/found" || miss 'there is no recap with a host in it' || return 1
  all_found 'not in the recap' "$@"
}

recap_within() { only_found 'the recap lists a host that the limit leaves out' ${words(HELPER_HOSTS)} "$@"; }

# A drain prints errors that it then gets past.
drained() {
  holds_no_error && return
  lines | sed -n 's#^node/\(.*\) drained$#\1#p' >"$work/found"
  all_found 'not drained' "$@"
}
`;

const withWords = (judge: string, list: readonly string[]): string[] =>
  list.length > 0 ? [`${judge} ${words(list)}`] : [];

function textJudges(step: CheckStep, wanted: Extract<Expectation, { type: 'text' }>): string[] {
  // An author may have written down the very output.
  const ownWords = step.origin === 'planner' ? sentencesOf(step.expected) : [];
  return [
    'prints_something',
    ...withWords('holds', wanted.includes),
    ...withWords('lacks', wanted.excludes),
    ...(wanted.noOtherUrl ? [`no_server_but ${words(wanted.includes)}`] : []),
    ...ownWords.map((sentence) => `does_not_say ${prose(sentence)}`),
  ];
}

function nodeJudges(wanted: Extract<Expectation, { type: 'nodes' }>): string[] {
  const { ready, absent, mayBeCordoned = [], others, version } = wanted;
  return [
    'lists_nodes',
    ...withWords(
      'nodes_schedulable',
      ready.filter((name) => !mayBeCordoned.includes(name)),
    ),
    ...withWords(
      'nodes_ready',
      ready.filter((name) => mayBeCordoned.includes(name)),
    ),
    ...(version ? withWords(`nodes_at ${words([version.replace(/^v/, '')])}`, ready) : []),
    ...withWords('nodes_absent', absent),
    ...(others ? [`no_node_but ${words([...ready, ...others])}`] : []),
  ];
}

const entry = (rule: 'must' | 'listed' | 'may', { host, address }: Addressed): string =>
  [rule, host, address ?? ''].join(',').toLowerCase();

function etcdShows(table: string, { command }: CheckStep, entries: string[]): string {
  const ports = Object.values(ETCD_PORTS[clusterNotAsked(command)]).join(' ');
  return `etcd_shows ${words([table, ports, ...entries])}`;
}

function checkJudges(step: CheckStep): string[] {
  const { expectation } = step;
  switch (expectation.type) {
    case 'text':
      return ['succeeded', ...textJudges(step, expectation)];
    case 'last-line':
      return ['succeeded', `ends_with ${words([expectation.line])}`];
    case 'empty':
      return ['succeeded', 'prints_nothing'];
    case 'ansible-version':
      return ['succeeded', `ansible_core_between ${words([expectation.from, expectation.below])}`];
    case 'nodes':
      return ['succeeded', ...nodeJudges(expectation)];
    case 'etcd-members': {
      const entries = expectation.members.map((one) =>
        entry(one.mayBeUnstarted ? 'listed' : 'must', one),
      );
      return ['succeeded', etcdShows('members', step, entries)];
    }
    case 'etcd-health': {
      const { members, down = [] } = expectation;
      const entries = [
        ...members.map((one) => entry('must', one)),
        ...down.map((one) => entry('may', one)),
      ];
      return [etcdShows('health', step, entries), 'only_a_member_failed'];
    }
    case 'read-by-person':
      return ['was_seen_to_end'];
  }
}

/** A shell condition that holds where the check's output is right, as far as a machine can tell. */
export const checkCondition = (step: CheckStep): string => checkJudges(step).join(' && ');

/** Even output that meets the condition must be read. */
export function needsReading({ expectation }: CheckStep): boolean {
  if ('members' in expectation) return expectation.members.some(({ address }) => address === null);
  return expectation.type === 'read-by-person';
}

/** A shell condition that holds where a command or a playbook went well. */
export function workCondition(plan: Plan, step: Step): string {
  const judges = ['exited_0', 'no_host_failed', ...withWords('drained', hostsDrainedBy(step))];
  if (step.kind === 'playbook' || does(step, 'playbook')) {
    judges.push(`recap_shows ${words(hostsInRecap(step))}`.trimEnd());
    judges.push(...withWords('recap_within', hostsWithinLimit(plan, step) ?? []));
  }
  return judges.join(' && ');
}
