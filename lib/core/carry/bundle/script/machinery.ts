import { MASK } from '../../../inventory';
import { NOT_SEEN_TO_END } from '../../judge';
import { BEGIN_MARK, EXIT_MARK, MOST_KEPT, SHELL } from '../host-script';
import { source } from './text';

export const JOURNAL = source`
# The journal: a JSON object on each line, which the dashboard reads back.

json() { printf '"%s"' "$(printf '%s' "$1" | tr '\001-\037' ' ' | sed 's/[\\"]/\\&/g')"; }

append() { say "$1" >>"$journal" || stop "$journal cannot be written."; }

record() {
  count=$((count + 1))
  append "{\"id\":\"sh-$sitting-$count\",\"at\":\"$(date -u +%Y-%m-%dT%H:%M:%SZ)\",\"type\":\"$1\",\"step\":$id\${2:+,$2}}"
}

recorded() { grep -sqF -e "\"type\":\"$1\",\"step\":$id" "$journal"; }

open_journal() {
  sitting=$(date +%s)-$$ count=0
  # A crash may have torn the last line.
  if [ -s "$journal" ] && [ -n "$(tail -c 1 "$journal")" ]; then
    sed '$d' "$journal" >"$journal.whole"
    mv "$journal.whole" "$journal"
  fi
  [ -s "$journal" ] || append "{\"journal\":\"quorate-run\",\"formatVersion\":1,\"digest\":\"$digest\"}"
  say "Journal: $journal"
  [ -z "$outside_window" ] || note "Allowed to start outside the window: $outside_window"
  [ -z "$rewound" ] || note "$rewound"
  [ -z "$allow_unapproved" ] || note 'run.sh was allowed to run without being shown an approval.'
  [ -z "$allow_modified" ] || note 'The Kubespray checkout was allowed to differ from its tag.'
}

note() { record note "\"text\":$(json "$1")"; }

started() {
  record step-started
  deadline=$(($(date +%s) + check_wait))
  sync "$journal" 2>/dev/null || true
}

# kubeadm's tokens and certificate key let a machine join the cluster.
masked() {
  LC_ALL=C sed -E '/[Cc]ertificate key:[[:space:]]*$/,/[0-9a-f]{64}/ s/[0-9a-f]{64}/${MASK}/' |
    LC_ALL=C sed -E -e 's/([Cc]ertificate[- ]?[Kk]ey[^0-9a-z]*)[0-9a-f]{64}/\1${MASK}/g' -e ':more' \
      -e 's/(^|[^[:alnum:]._-])[a-z0-9]{6}[.][a-z0-9]{16}([.]?$|[.]?[^[:alnum:]._-])/\1${MASK}\2/' -e 't more'
}

# finished plain|recaps [FAULT]. The dashboard judges that output again, and the stricter verdict wins.
finished() {
  "$1" | masked >"$work/kept"
  more=''
  [ "$(wc -c <"$work/kept")" -le ${String(MOST_KEPT)} ] || more=',"cut":true'
  [ -z "\${2:-}" ] ||
    more="$more,\"verdict\":{\"state\":\"failed\",\"result\":{\"outcome\":\"fail\",\"summary\":$(json "run.sh found: $2."),\"differences\":[]}}"
  record step-finished "\"exitCode\":$status$more,\"outputBase64\":\"$(tail -c ${String(MOST_KEPT)} "$work/kept" | base64 | tr -d '\n')\""
}

settle() { record local-settled; say "  $1"; }

was_cut_off() { grep -F -e ",\"step\":$id" "$journal" | grep -F '"type":"step-' | tail -n 1 | grep -qE '"type":"step-(started|interrupted)"'; }
`;

export const PROGRAMS = source`
# Running things. Each sets $status, and leaves the output in $work/output.

script() { cat >"$work/script"; }

# Ansible outlives a script that is killed, so it signs the lock too.
locked() {
  sh -c 'sed "s/.*) //" /proc/$$/stat 2>/dev/null | cut -d " " -f 20 >"$1/$$@$2"; shift 2; exec "$@"' sh "$locks" "$machine" "$@" </dev/null 2>&1
}

playbook() {
  rm -f "$work/status"
  if locked "$@"; then say 0 >"$work/status"; else say $? >"$work/status"; fi | tee "$work/output"
  status=$(cat "$work/status")
  masked <"$work/output" >>"$run/step-$number.log"
}

on_controller() { locked ${SHELL} "$(cat "$work/script")" >"$work/output" && status=0 || status=$?; }

# Base64 leaves Ansible nothing to template, and the marks show that the script ran to its end.
on_hosts() {
  framed=$(base64 <<END | tr -d '\n'
{ echo ${BEGIN_MARK}; ${SHELL.replace('$', '\\$')} '$(sed "s/'/'\\\\''/g" "$work/script")'; printf '\n${EXIT_MARK} %s\n' "\$?"; } </dev/null 2>&1 | cat
END
  )
  : >"$work/output"
  for host; do
    reach "$host" "echo $framed | base64 -d | sh" | tr -d '\r' >"$work/raw"
    status=$(sed -n 's/^${EXIT_MARK} \([0-9][0-9]*\)$/\1/p' "$work/raw" | tail -n 1)
    if [ -n "$status" ]; then
      sed '1,/^${BEGIN_MARK}$/d; /^${EXIT_MARK} /,$d' "$work/raw" >>"$work/output"
    else
      status=${String(NOT_SEEN_TO_END)}
      { cat "$work/raw"; say "Error: the command was not seen to end on $host"; } >>"$work/output"
    fi
    [ "$status" = 0 ] || break
  done
}

show() { sed '/^$/d; s/^/  | /' "$work/output"; }
`;

export const FLOW = source`
# Going through the steps.

choose() {
  question=$1
  shift
  while say "? $question Type $(printf '%s, ' "$@" | sed 's/, $//') or stop."; do
    IFS= read -r answer || stop 'This needs an answer from a person. Run the same command from a terminal.'
    [ "$answer" != stop ] || stop 'Stopped. The same command resumes the run.'
    for word; do [ "$answer" != "$word" ] || return 0; done
  done
}

go_past() {
  [ "$override" = "$number" ] || stop "The run is not stopped at step $override: it is at step $number. Leave out --override."
  [ "$kind" != inventory ] || stop 'An inventory edit cannot be overridden.'
  recorded step-started || stop "Step $number has not failed, so there is nothing to override."
  record step-overridden "\"reason\":$(json "$reason")"
  override=''
  # A post-check is owed until it passes.
  if [ "$phase" = post-check ] && [ "$kind" = check ]; then owed="$owed $number"; else settle OVERRIDDEN; fi
}

# begin NUMBER ID KIND PHASE TITLE. False for a step that is not to run now.
begin() {
  number=$1 id=$2 kind=$3 phase=$4
  ! recorded local-settled || return 1
  if [ "$kind" != inventory ] && { [ -z "$has_begun" ] || { [ -z "$dry_run" ] && [ "$kind" != check ]; }; }; then
    inventory_is "$hosts_file" "$planned" || refuse_inventory
  elif [ -n "$dry_run" ] && [ -z "$has_begun" ] && ! recorded step-started; then
    inventory_is "$hosts_file" "$planned" || refuse_inventory
  fi
  if [ -z "$dry_run$has_begun" ]; then ask_passwords; open_journal; fi
  has_begun=1
  say '' "[$number/$step_count] $5"
  if [ -n "$dry_run" ]; then
    sed -n "/^  if begin $number /,/^  fi # step $number\$/p" "$self" | sed '1d; $d; /^ *on_failure=/d'
    return 1
  fi
  if recorded step-started && was_cut_off; then record step-interrupted; fi
  [ -z "$override" ] || { go_past; return 1; }
}

fail() {
  stop "Step $number failed: $why." "  - The plan says: $on_failure" \
    "  - The same command tries it again. --override $number --reason TEXT goes past it."
}

hold() {
  recorded go && return
  say "  $1"
  choose 'May this step run?' go
  name=''
  while [ -n "\${2:-}" ] && [ -z "$name" ]; do
    say '? Policy asks a second person to say go. Their name, for the record:'
    read -r name || stop 'This needs an answer from a person. Run the same command from a terminal.'
  done
  record go "\${name:+\"by\":$(json "$name")}"
  inventory_is "$hosts_file" "$planned" || refuse_inventory
}

is_wanted() {
  choose 'This step is optional.' run skip
  [ "$answer" = run ] || { record step-skipped; settle SKIPPED; return 1; }
}

passed() { finished plain; settle PASS; }
check_failed() { finished plain "$why"; show; fail; }
worked() { finished recaps; settle DONE; }
work_failed() { finished recaps "$why"; }

not_yet() {
  [ "$(date +%s)" -lt "$deadline" ] || check_failed
  say "  Not yet, so the check is repeated: $why."
  sleep 5
}

# The step is settled on a person's word, which the record says.
take_word() {
  if was_cut_off && [ "$kind" != check ] && [ "$kind" != "\${2:-}" ]; then
    record step-confirmed "\"note\":$(json "$1")"
  else
    record step-overridden "\"reason\":$(json "$1")"
  fi
  settle DONE
}

by_person() {
  started
  choose 'Is it done?' 'done'
  take_word 'Done by hand.' "$1"
}

read_by_person() {
  if [ "$kind" = check ]; then finished plain; show; else finished recaps; fi
  say "  Its exit status was $status. Expected: $1"
  choose 'Is the output as expected?' yes no
  if [ "$answer" = yes ]; then record step-confirmed; settle DONE; return; fi
  why='the operator found the output wrong'
  record step-failed "\"reason\":$(json "$why")"
  fail
}

# may_repeat MOVE FINDING. False where the step is settled without being run again.
may_repeat() {
  say "  $2"
  answer=$1
  case $1 in
    ask) say "  The plan says: $on_failure"; choose 'Look at the cluster yourself.' repeat 'done' ;;
    finish-by-hand) say "  The plan says: $on_failure"; choose 'It must not run again. Finish the rest by hand.' 'done' ;;
  esac
  [ "$answer" != repeat ] || { note "Looked first. $2 It is repeated."; return 0; }
  take_word "Looked first. $2 It is taken as done."
  return 1
}

wind_up() {
  [ -z "$override" ] || stop 'No step is left to override.'
  if [ -n "$dry_run" ]; then say '' 'Dry run: every gate passed, and nothing was changed.'; return; fi
  [ -z "$owed" ] || stop "The change stays open until these post-checks pass:$owed. The same command runs them again."
  inventory_is "$hosts_file" "$planned" || refuse_inventory
  say '' 'Every step is finished.'
  [ -z "$is_signed" ] || say "Upload $journal on the run page of the change to close it there."
}
`;
