import { END_OF_OUTPUT, type Addressed, type Expectation } from '../../model/expectation';
import { source, words } from './text';

/** Stricter than the dashboard's judges, never laxer: what they cannot read does not pass. */
export const JUDGES = source`
# Judges. Each reads the last command's $status and output, and says in $why what is wrong.

miss() { why=$*; return 1; }

lines() {
  tr -d '\r' <"$work/output" | sed 's/^[[:space:]]*//; s/[[:space:]]*$//' |
    grep -avE '^(Warning:|\[(DEPRECATION )?WARNING\]|[WI][0-9]{4} [0-9]|\{"level":"(warn|info)"|(${END_OF_OUTPUT})?$)' || true
}

exited_0() { [ "$status" = 0 ] || miss "the exit status is $status"; }

succeeded() {
  exited_0 || return 1
  ! lines | grep -aqiE \
    -e '^(error|fatal|panic|sudo|ssh)[:! ]|^\[error\]|^(the connection to|unable to|could not) ' \
    -e 'command not found|: not found|no such file or directory|permission denied|\| (failed|unreachable)' ||
    miss 'the output holds an error'
}

# 192.0.2.1 is not in 192.0.2.11.
mentions() {
  literal=$(printf '%s\n' "$1" | sed 's/[][\\.*^$+?(){}|]/\\&/g')
  lines | LC_ALL=C grep -aqE "(^|[^[:alnum:]_.-])$literal([^[:alnum:]_.-]|[.][^[:alnum:]_]|[.]?\$)"
}
holds() { for word; do mentions "$word" || miss "the output lacks $word" || return 1; done; }
lacks() { for word; do ! mentions "$word" || miss "the output holds $word" || return 1; done; }
prints_something() { [ -n "$(lines)" ] || miss 'there is no output'; }
prints_nothing() { [ -z "$(lines)" ] || miss 'there is output, and there should be none'; }

ends_with() {
  ! grep -aqiE 'No hosts matched|hosts list is empty|no hosts to target|Could not match supplied host' "$work/output" ||
    miss 'Ansible ran on no host' || return 1
  ! lines | grep -aqE '^[^ ]+ \| (FAILED|UNREACHABLE)' || miss 'a host failed' || return 1
  [ "$(lines | tail -n 1)" = "$1" ] || miss "the last line is not: $1"
}

ansible_core_between() {
  lines | awk -v from="$1" -v below="$2" '
    function number(version, part) { split(version, part, "."); return part[1] * 1e6 + part[2] * 1e3 + part[3] }
    /^ansible(-playbook)? \[core [0-9]/ { found = number($3) }
    END { exit !(found >= number(from) && found < number(below)) }' ||
    miss "ansible-core is not $1 or later and below $2"
}

# Each word after the first must be a line of $work/found.
all_found() {
  fault=$1
  shift
  for word; do grep -qxF -e "$word" "$work/found" || miss "$word: $fault" || return 1; done
}

node_rows() { lines | awk 'listed { print $1, $2 } $1 == "NAME" && $2 == "STATUS" { listed = 1 }'; }

nodes_ready() {
  node_rows | awk '$2 ~ /^Ready(,|$)/ { print $1 }' >"$work/found"
  all_found 'not Ready' "$@"
}

nodes_schedulable() {
  node_rows | awk '$2 !~ /SchedulingDisabled/ { print $1 }' >"$work/found"
  all_found 'cordoned' "$@"
}

nodes_absent() {
  node_rows | cut -d ' ' -f 1 >"$work/found"
  [ -s "$work/found" ] || miss 'the output is no list of Nodes' || return 1
  for name; do ! grep -qxF -e "$name" "$work/found" || miss "$name is still a Node" || return 1; done
}

# The rows of an etcdctl table, with the cells between bars and each URL cut down to its address.
etcd_rows() {
  lines | grep -a '^|.*://' | tr -d ' []' | sed 's#https*://\([^|,]*\):[0-9][0-9]*#\1#g' | tr '[:upper:]' '[:lower:]'
}

members_are() {
  etcd_rows | awk -F '|' '$3 == "started" && $7 != "true" { print $5 }' >"$work/found"
  all_found 'not a started voter' "$@" || return 1
  [ "$(lines | grep -ac '^|')" -eq $(($# + 1)) ] || miss "etcd has other members than these $#"
}

healthy() {
  etcd_rows | awk -F '|' '$3 == "true" && $5 == "" { print $2 }' >"$work/found"
  all_found 'not healthy' "$@"
}

recap() {
  awk '/^PLAY RECAP/ { rows = $0; next } rows { rows = rows "\n" $0 } END { print rows }' "$work/output"
}

# Ansible exits 0 when it has run on no host at all.
recap_shows() {
  ! recap | grep -aqE ' (failed|unreachable)=[1-9]' || miss 'a host failed' || return 1
  recap | awk '$2 == ":" && $3 ~ /^ok=/ { print $1 }' >"$work/found"
  grep -qvx localhost "$work/found" || miss 'there is no recap with a host in it' || return 1
  all_found 'not in the recap' "$@"
}
`;

function addresses(members: readonly Addressed[]): string | undefined {
  const known = members.flatMap(({ address }) => address?.toLowerCase() ?? []);
  return known.length === members.length && known.length > 0 ? words(known) : undefined;
}

const withWords = (judge: string, list: readonly string[]): string[] =>
  list.length > 0 ? [`${judge} ${words(list)}`] : [];

/** A shell condition. Undefined where only a person can tell. `isTable`: the planner chose the format. */
export function judgeOf(expectation: Expectation, isTable: boolean): string | undefined {
  const all = (...judges: string[]): string => ['succeeded', ...judges].join(' && ');
  switch (expectation.type) {
    case 'text': {
      const { includes, excludes } = expectation;
      return all(
        'prints_something',
        ...withWords('holds', includes),
        ...withWords('lacks', excludes),
      );
    }
    case 'last-line':
      return all(`ends_with ${words([expectation.line])}`);
    case 'empty':
      return all('prints_nothing');
    case 'ansible-version':
      return all(`ansible_core_between ${words([expectation.from, expectation.below])}`);
    case 'nodes': {
      const { ready, absent, schedulable = [] } = expectation;
      const judges = [
        ...withWords('nodes_ready', ready),
        ...withWords('nodes_absent', absent),
        ...withWords('nodes_schedulable', schedulable),
      ];
      return isTable ? all(...judges) : undefined;
    }
    case 'etcd-members': {
      const members = isTable ? addresses(expectation.members) : undefined;
      return members && all(`members_are ${members}`);
    }
    case 'etcd-health': {
      // etcdctl exits 1 where a member that is known to be down is asked too.
      const members = isTable ? addresses(expectation.members) : undefined;
      return members && `healthy ${members}`;
    }
    case 'read-by-person':
      return undefined;
  }
}
