// One corpus of outputs, for everything that judges a step.
import { judgeFinish, pending } from '@/lib/core/carry';
import { buildPlan } from '@/lib/core/plan';
import { FACTS } from './own-steps';
import { add, addressOf, hosts, remove, replace, requestFor, WORKERS } from './plans';
import { healthTable, memberList, nodeList, passingOutput, recap } from './run-output';

export const judged = (plan, step, output, more = {}) =>
  judgeFinish(plan, pending(step, 1), { output, ...more });

const ANSIBLE = 'ansible-playbook -i inventory/prod/hosts.ini -b';
const END = 'end of output\n';
const red = (text) => `\x1b[0;31m${text}\x1b[0m`;
const at = (host, more = {}) => ({ host, address: addressOf(host), ...more });
const down = (host) => at(host, { error: 'context deadline exceeded' });
const UNHEALTHY = 'Error: unhealthy cluster\n';
const THREE = ['cp1', 'cp2', 'cp3'].map((host) => at(host));
const FAILED_DRAIN = `node/w3 cordoned
error: unable to drain node "w3" due to error: cannot delete Pods, continuing command...
There are pending nodes to be drained:
 w3
cannot delete Pods that declare no controller (use --force to override): default/bare
`;

const REPLACE = { operations: [replace('cp1', 'cp4')] };
const ADD = { operations: [add('w4')] };
const own = (...steps) => ({ steps });
const withW4 = hosts({ workers: [...WORKERS, 'w4'] });

/**
 * Each subject is a change, a step of its plan, and outputs of that step. A case is a name, the
 * output (or an edit of a passing one), the exit status (null: pasted), and the verdict.
 */
const SUBJECTS = [
  {
    change: ADD,
    id: 'join:w4',
    cases: [
      ['a clean recap', recap(['localhost', 'w4']), 0, 'passed'],
      [
        'a coloured failure',
        recap(['w4'], { w4: { failed: 1 } }).replace('failed=1', red),
        0,
        'failed',
      ],
      ['a clean recap and status 2', recap(['w4']), 2, 'failed'],
      ['hosts outside the limit', recap(['w1', 'w4']), 0, 'unclear'],
      ['no host', recap(['localhost']), 0, 'unclear'],
      ['a run that went on', `${recap(['w4'])}\nPLAY [Next] ***\n`, 0, 'unclear'],
      ['a row cut short', recap(['w4']).replace(/ +failed.*/, ''), 0, 'unclear'],
      [
        'an earlier try that failed',
        recap(['w4'], { w4: { failed: 1 } }) + recap(['w4']),
        null,
        'passed',
      ],
      ['a later try that did not start', `${recap(['w4'])}ERROR! no playbook\n`, null, 'unclear'],
    ],
  },
  {
    change: REPLACE,
    id: 'etcd:cp4',
    cases: [
      ['the hosts of its groups', (good) => good, 0, 'passed'],
      ['a worker too', recap(['cp1', 'cp2', 'cp3', 'cp4', 'w1']), 0, 'unclear'],
    ],
  },
  {
    change: own(withW4, FACTS, { run: `${ANSIBLE} scale.yml -l w4 | tee /tmp/scale.log` }),
    index: 2,
    cases: [
      ['a clean recap', recap(['w4']), 0, 'passed'],
      ['failed=1', recap(['w4'], { w4: { failed: 1 } }), 0, 'failed'],
      ['failed=1, pasted', recap(['w4'], { w4: { failed: 1 } }), null, 'failed'],
      ['hosts outside the limit', recap(['w1', 'w4']), 0, 'unclear'],
      ['no recap', '', 0, 'to-confirm'],
      ['nothing, pasted', '', null, 'unclear'],
      ['a log that stops', 'TASK [Install] ***\nok: [w4]\n', null, 'unclear'],
    ],
  },
  {
    change: own({ run: './site.sh | tee /tmp/site.log' }),
    index: 0,
    cases: [
      ['status 0', 'all set\n', 0, 'done'],
      ['a time-out', 'all set\n', 124, 'failed'],
      ['a recap with a failure', recap(['w1'], { w1: { unreachable: 1 } }), 0, 'failed'],
      ['a closed pipe', 'all set\n', 141, 'to-confirm'],
    ],
  },
  {
    change: { operations: [remove('w3')] },
    id: 'drain:w3',
    cases: [
      [
        'an error that it got past',
        'error when evicting pods/"a": retry\nnode/w3 drained\n',
        0,
        'done',
      ],
      ['drained, pasted', 'node/w3 cordoned\nnode/w3 drained\n', null, 'to-confirm'],
      ['a failure that ends in other words', FAILED_DRAIN, null, 'failed'],
      ['a failure whose status is lost', FAILED_DRAIN, 0, 'failed'],
      ['a paste that stops', 'node/w3 cordoned\nevicting pod default/a\n', null, 'unclear'],
      ['another Node', 'node/w2 drained\n', null, 'unclear'],
    ],
  },
  {
    change: REPLACE,
    id: 'health:main',
    cases: [
      ['all healthy', healthTable(THREE), 0, 'passed'],
      [
        'endpoints by name',
        healthTable(THREE.map(({ host }) => ({ address: `${host}.example.com` }))),
        0,
        'passed',
      ],
      ['a time-out', healthTable(THREE), 124, 'unclear'],
      ['a lost connection', healthTable(THREE), 255, 'unclear'],
      [
        'two more, unhealthy',
        healthTable([...THREE, down('cp5'), down('cp6')]) + UNHEALTHY,
        1,
        'failed',
      ],
      ['the events cluster', healthTable(THREE, { client: 2383 }), 0, 'unclear'],
    ],
  },
  {
    change: { ...REPLACE, unreachable: ['cp1'] },
    id: 'health:main',
    cases: [
      [
        'the dead one unhealthy',
        healthTable([down('cp1'), at('cp2'), at('cp3')]) + UNHEALTHY,
        1,
        'passed',
      ],
      [
        'that, and a time-out',
        healthTable([down('cp1'), at('cp2'), at('cp3')]) + UNHEALTHY,
        124,
        'unclear',
      ],
      ['another too', healthTable([down('cp1'), down('cp2'), at('cp3')]) + UNHEALTHY, 1, 'failed'],
    ],
  },
  {
    change: REPLACE,
    id: 'members:main',
    cases: [
      ['these members', memberList(THREE), 0, 'passed'],
      ['a lost connection', memberList(THREE), 255, 'unclear'],
    ],
  },
  {
    change: REPLACE,
    id: 'check-etcd-servers:post-check:cp2',
    cases: [
      ['the new list', (good) => good, 0, 'passed'],
      [
        'the old address in colour',
        (good) => `https://${red('192.0.2.11:2379')}\n${good}`,
        0,
        'failed',
      ],
      [
        'one more address',
        (good) => `--etcd-servers=https://203.0.113.9:2379\n${good}`,
        0,
        'failed',
      ],
    ],
  },
  {
    change: REPLACE,
    id: 'configmaps:post-check',
    cases: [
      ['no old address', (good) => good, 0, 'passed'],
      [
        'the old address where masking hides it',
        (good) => `token: 192.0.2.11:6443\n${good}`,
        0,
        'failed',
      ],
      ['the old address after #', (good) => `# https://192.0.2.11:2379\n${good}`, 0, 'failed'],
      ['that, pasted', (good) => `# https://192.0.2.11:2379\n${good}`, null, 'failed'],
      ['a line that was masked before', (good) => `token: ********\n${good}`, null, 'unclear'],
    ],
  },
  {
    change: ADD,
    id: 'hosts-file',
    cases: [
      ['the checksum', (good) => good, 0, 'passed'],
      ['its own Expected', (_, { expected }) => `${expected}\n`, 0, 'unclear'],
      [
        'that, pasted with its label',
        (_, { expected }) => `**Expected:** ${expected}`,
        null,
        'unclear',
      ],
    ],
  },
  {
    change: ADD,
    id: 'nodes:post-check',
    cases: [
      ['all Ready', (good) => good, 0, 'passed'],
      ['one cordoned', (good) => good.replace('Ready ', 'Ready,SchedulingDisabled '), 0, 'failed'],
      [
        'an unlisted Node',
        (good) => good.replace(END, `w9  Ready  <none>  4d  v1.34.3\n${END}`),
        0,
        'failed',
      ],
    ],
  },
  {
    change: ADD,
    id: 'ready:w4',
    cases: [
      ['Ready', nodeList(['w4']), 0, 'passed'],
      ['cordoned', nodeList(['w4']).replace('Ready ', 'Ready,SchedulingDisabled '), 0, 'failed'],
      ['on another version', nodeList(['w4'], [], '1.33.7'), 0, 'failed'],
    ],
  },
  {
    change: own({
      run: 'kubectl get pods -A --field-selector=status.phase=Failed',
      expect: { type: 'empty' },
    }),
    index: 0,
    cases: [
      ['nothing', '', 0, 'passed'],
      ['a line of a diff', '+  replicas: 0\n', 0, 'failed'],
      ['that, pasted', `+  replicas: 0\n${END}`, null, 'failed'],
      ['a traced command', `+ kubectl get pods\n${END}`, null, 'passed'],
    ],
  },
  {
    change: own(
      { run: 'kubectl delete node w3', on: 'cp1' },
      { run: 'kubectl get nodes', on: 'cp1' },
    ),
    index: 1,
    cases: [
      ['gone', nodeList(['cp1']).replace(END, ''), 0, 'passed'],
      [
        'gone, with no last line to show it',
        nodeList(['cp1']).replace(END, ''),
        null,
        'to-confirm',
      ],
      ['still there', nodeList(['cp1', 'w3']).replace(END, ''), 0, 'failed'],
    ],
  },
  {
    change: own({ run: 'cat /etc/hosts', on: 'cp1' }),
    index: 0,
    cases: [
      ['anything', 'localhost\n', 0, 'to-confirm'],
      ['a lost connection', 'localhost\n', 255, 'unclear'],
    ],
  },
];

export function corpus() {
  return SUBJECTS.map(({ change, id, index, cases }) => {
    const { plan } = buildPlan(requestFor(change));
    const step = id ? plan.steps.find((one) => one.id === id) : plan.steps[index];
    return {
      name: id ?? step.command,
      change,
      plan,
      step,
      cases: cases.map(([name, output, exitCode, state]) => ({
        name,
        output: typeof output === 'function' ? output(passingOutput(step), step) : output,
        exitCode: exitCode ?? undefined,
        state,
      })),
    };
  });
}
