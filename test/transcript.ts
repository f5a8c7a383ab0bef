/** Long paths say nothing that a reader of a transcript needs; one test pins them in full. */
function shortened(command) {
  return command
    .replace(/\/usr\/local\/bin\/kubectl --kubeconfig=\S+/g, 'kubectl')
    .replace(/env -i PATH=\S+ etcdctl\.sh/g, 'etcdctl')
    .replaceAll(' -i inventory/prod/hosts.ini -b', '')
    .replace(/\n +/g, ' ');
}

function momentLine({ label, up, voters, quorum, pause, tolerated }) {
  const state = quorum !== 'lost' ? `tolerates ${tolerated}` : pause ? 'PAUSE' : 'QUORUM LOST';
  return `~ ${label}: ${up.length}/${voters.length} up, ${state}`;
}

function actionLines(step) {
  if (step.kind === 'inventory') {
    return step.patch.split('\n').filter((line) => /^[-+](?![-+]{2} )/.test(line));
  }
  return step.kind === 'manual' ? [] : [`$ ${shortened(step.command)}`];
}

/** A plan and its trace as text that an operator can read, and a reviewer can diff. */
export function transcriptOf(plan) {
  const steps = plan.steps.flatMap((step, index) => {
    const where = step.where.on === 'hosts' ? ` @${step.where.hosts.join(',')}` : '';
    const marks = [step.hold && ' HOLD', step.id === plan.pointOfNoReturn && ' NO RETURN'];
    const moments = plan.timeline.filter((moment) => moment.step === step.id).map(momentLine);
    return [
      `${index + 1}. [${step.kind}${where}] ${step.title}${marks.filter(Boolean).join('')}`,
      ...[...actionLines(step), ...moments].map((line) => `     ${line}`),
    ];
  });
  return [
    ...plan.summary,
    ...plan.decisions.map((decision) => `because: ${decision}`),
    momentLine(plan.timeline[0]),
    '',
    ...steps,
    '',
    ...plan.findings.map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`),
    `verdict: ${plan.verdict}`,
    '',
  ].join('\n');
}
