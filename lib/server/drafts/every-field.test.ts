// Each field of a draft reaches the plan, shows in a reviewer's comparison, and survives fromChange.
import { describe, expect, it } from 'vitest';
import { draftOperationSchema, draftSchema, draftStepSchema } from '@/lib/contract/draft';
import { comparePlans } from '@/lib/core/carry';
import { BOARD_NOTES, STEP_NOTE_LABELS } from '@/lib/core/model';
import { parseChange } from '@/lib/core/plan';
import { hostsIni, planFor } from '@/test/plans';
import { fromChange } from './from-change';
import { toChange } from './to-change';

const changeOf = (draft) => toChange(draftSchema.parse({ title: 'A change', ...draft })).change;
const planOf = (draft) => planFor(changeOf(draft));

const NEW_HOST = { address: '198.51.100.4' };
const OPERATIONS = {
  add: { host: 'w4', ...NEW_HOST },
  'add-list': { list: 'name,ip\nw4,198.51.100.4' },
  remove: { host: 'w1' },
  replace: { host: 'w1', with: 'w4', ...NEW_HOST },
  reorder: { host: 'cp2' },
  maintain: { hosts: 'kube_node', reboot: true },
  repair: { host: 'cp3' },
  roles: { host: 'w3', roles: ['control-plane'] },
  label: { hosts: 'w1', labels: 'tier=batch' },
  upgrade: { kubeVersion: '1.34.3' },
  renew: {},
  recover: { from: 'cp1' },
};
const operation = (type, fields = {}) => ({
  operations: [{ key: 'one', type, ...OPERATIONS[type], ...fields }],
});
const ADD = operation('add');
const STEPS = {
  run: { run: 'kubectl get nodes' },
  manual: { title: 'Tell the team' },
  hosts: { hosts: hostsIni() },
};
const ownStep = (type, fields = {}) => ({
  steps: [{ key: 'one', type, ...STEPS[type], ...fields }],
});

const generated = planOf(ADD).steps;
const join = generated.find(({ task }) => task === 'join');
const listed = (steps, edit?) => ({
  ...ADD,
  steps: steps.map(({ id }) => ({
    key: id,
    type: 'generated',
    id,
    ...(id === join.id && { edit }),
  })),
});

// A case is the draft before, the draft after, and what the comparison must then show.
const top = (fields, shows, from = {}) => [{ ...ADD, ...from }, { ...ADD, ...fields }, shows];
const op = (type, fields, shows, from = {}) => [
  operation(type, from),
  operation(type, fields),
  shows,
];
const own = (type, fields, shows) => [ownStep(type), ownStep(type, fields), shows];
const edit = (fields, shows) => [listed(generated), listed(generated, fields), shows];
const each = (labels, prefix, make) =>
  Object.fromEntries(
    Object.keys(labels).map((name) => [`${prefix}.${name}`, make({ [name]: 'New words' })]),
  );

const WINDOW = { start: '2027-03-06T22:00', end: '2027-03-07T02:00', timeZone: 'Europe/Berlin' };
const window = (fields, shows) =>
  top({ window: { ...WINDOW, ...fields } }, shows, { window: WINDOW });
const password = (type) =>
  op(type, { vars: 'ansible_password: hunter2-b' }, 'a hidden value, such as a password', {
    vars: 'ansible_password: hunter2-a',
  });
const newHosts = (type) => ({
  [`${type}.roles`]: op(type, { roles: ['control-plane'] }, 'w4 joins as control-plane'),
  [`${type}.like`]: op(type, { like: 'cp2' }, 'w4 joins as control-plane, etcd'),
  [`${type}.position`]: op(type, { position: 'first' }, 'kube_node: w4, w1, w2, w3'),
  [`${type}.groups`]: op(type, { groups: 'gpu' }, 'gpu: w4'),
  [`${type}.labels`]: op(type, { labels: 'rack=r4' }, 'node_labels'),
  [`${type}.taints`]: op(type, { taints: 'gpu=true:NoSchedule' }, 'node_taints'),
  [`${type}.vars`]: password(type),
});
const addresses = (type) => ({
  [`${type}.address`]: op(type, { address: '198.51.100.9' }, 'address 198.51.100.9'),
  [`${type}.sshHost`]: op(type, { sshHost: 'w4.example.org' }, 'SSH to w4.example.org'),
});
const waves = (fields, shows, from = {}) =>
  [from, fields].map((typed) => ({ ...operation('maintain'), waves: typed })).concat(shows);
const withoutJoin = listed(generated.filter((step) => step !== join));

const CASES = {
  title: top({ title: 'Other' }, 'Other'),
  description: top({ description: 'First pass: drain w1' }, 'First pass: drain w1'),
  'window.start': window({ start: '2027-03-06T23:00' }, '23:00'),
  'window.end': window({ end: '2027-03-07T03:00' }, '03:00'),
  'window.timeZone': window({ timeZone: 'Europe/Paris' }, 'Europe/Paris'),
  ...each(BOARD_NOTES, 'board', (board) => top({ board }, 'New words')),
  unreachable: top({ unreachable: ['w2'] }, 'Hosts that are down\nw2'),
  state: top({ state: { hosts: { w2: { cordoned: true } } } }, 'w2: cordoned.'),
  operations: top(operation('remove'), 'w1 leaves'),
  steps: top(withoutJoin, `removed ${join.title}`),
  stepsWrittenFor: [
    withoutJoin,
    { ...withoutJoin, stepsWrittenFor: withoutJoin.steps.map(({ id }) => id) },
    `added ${join.title}`,
  ],
  estimates: [
    ownStep('run'),
    { ...ownStep('run'), estimates: { one: 77 } },
    '+ # Estimate: 77 min',
  ],
  preview: top({ preview: true }, '--check'),

  'add.host': op('add', { host: 'w5' }, 'w5 joins'),
  ...addresses('add'),
  ...newHosts('add'),
  'add-list.list': op('add-list', { list: 'name,ip\nw5,198.51.100.4' }, 'w5 joins'),
  ...newHosts('add-list'),
  'remove.host': op('remove', { host: 'w2' }, 'w2 leaves'),
  'replace.host': op('replace', { host: 'w2' }, 'w2 leaves'),
  'replace.with': op('replace', { with: 'w5' }, 'w5 joins'),
  ...addresses('replace'),
  'replace.order': op('replace', { order: 'remove-first' }, 'w1 is removed first'),
  'replace.vars': password('replace'),
  'reorder.host': op('reorder', { host: 'cp3' }, 'control-plane: cp3, cp1, cp2'),

  'maintain.hosts': op('maintain', { hosts: 'w2' }, 'Maintain w2:'),
  'maintain.run': op('maintain', { run: 'apt-get -y upgrade' }, '+ apt-get -y upgrade'),
  'maintain.manual': op('maintain', { manual: 'Swap the disk' }, 'On w1: Swap the disk'),
  'maintain.reboot': op('maintain', { reboot: 'if-required' }, 'reboot if required'),
  'repair.host': op('repair', { host: 'cp2' }, 'member on cp2'),
  'roles.host': op('roles', { host: 'w2' }, 'Change w2 from'),
  'roles.roles': op('roles', { roles: ['control-plane', 'worker'] }, 'control plane and worker'),
  'label.hosts': op('label', { hosts: 'w2' }, 'On w2,'),
  'label.labels': op('label', { labels: 'a=, old-' }, 'set the label a= and drop the label old'),
  'label.taints': op('label', { taints: 'gpu:NoSchedule-' }, 'drop the taint gpu:NoSchedule'),
  'upgrade.kubeVersion': op('upgrade', { kubeVersion: '1.34.2' }, 'to 1.34.2'),
  'upgrade.kubespray': op('upgrade', { kubespray: 'v2.31.0' }, 'Kubespray\nv2.31.0'),
  'upgrade.hosts': op('upgrade', { hosts: 'w3' }, 'the remaining workers'),
  'upgrade.from': op('upgrade', { from: '1.33.1' }, 'from 1.33.1'),
  'renew.hosts': op('renew', { hosts: 'cp2' }, 'certificates of cp2.'),
  'recover.from': op('recover', { from: 'cp2' }, 'on cp2 alone'),
  'recover.snapshot': op('recover', { snapshot: '/root/a.db' }, 'from /root/a.db'),
  'waves.size': waves({ size: '2' }, 'Drain w2 and w3'),
  'waves.by': waves({ size: '2', by: 'inventory_hostname' }, 'added Drain w3', { size: '2' }),
  'waves.apart': waves({ size: '100%', apart: 'kube_node' }, 'added Drain w3', { size: '100%' }),
  'waves.gate': waves({ gate: { run: 'ceph health', on: 'cp2', wait: '30' } }, 'timeout 30m'),
  'waves.before': waves({ before: { run: 'ceph osd set noout' } }, '+ ceph osd set noout'),
  'waves.after': waves({ after: { run: 'ceph osd unset noout', on: 'cp2' } }, '+ # Where: cp2'),

  'generated.id': top(listed(generated.toReversed()), 'moved'),
  'generated.edit.run': edit({ run: `${join.command} --forks=7` }, '--forks=7'),
  'generated.edit.was': [
    listed(generated, { run: `${join.command} -v` }),
    listed(generated, { run: `${join.command} -v`, was: `${join.command} -v` }),
    `+ ${join.command}\n`,
  ],
  'generated.edit.on': edit({ on: 'cp2' }, '+ # Where: cp2'),
  'generated.edit.title': edit({ title: 'New words' }, '+ # New words'),
  ...each(STEP_NOTE_LABELS, 'generated.edit', (notes) => edit(notes, 'New words')),
  'run.run': own('run', { run: 'kubectl get pods' }, '+ kubectl get pods'),
  'run.on': own('run', { on: 'cp2' }, '+ # Where: cp2'),
  'run.title': own('run', { title: 'New words' }, '+ # New words'),
  'run.expect': own('run', { expect: { type: 'nodes', ready: ['w2'], absent: [] } }, 'ready: w2'),
  ...each(STEP_NOTE_LABELS, 'run.notes', (notes) => own('run', { notes }, 'New words')),
  'manual.title': own('manual', { title: 'New words' }, '+ # New words'),
  ...each(STEP_NOTE_LABELS, 'manual.notes', (notes) => own('manual', { notes }, 'New words')),
  'hosts.hosts': own(
    'hosts',
    { hosts: hostsIni({ workers: ['w2', 'w1', 'w3'] }) },
    'kube_node: w2, w1, w3',
  ),
};

/** The title is only shown while a step is not planned. The base is tested with a re-import. */
const NOT_IN_THE_CHANGE = ['generated.title', 'hosts.base'];

function fieldsOf(shape, prefix = '') {
  return Object.entries(shape).flatMap(([name, schema]) => {
    if (name === 'key' || name === 'type') return [];
    const inner = schema.unwrap?.() ?? schema;
    const parts = ['window', 'waves'].includes(name)
      ? Object.keys(inner.shape)
      : inner.keyType?.options;
    return parts?.map((part) => `${prefix}${name}.${part}`) ?? [prefix + name];
  });
}

it('has a case for every field of a draft', () => {
  const variants = [...draftOperationSchema.options, ...draftStepSchema.options];
  const fields = [
    ...fieldsOf(draftSchema.shape),
    ...variants.flatMap(({ shape }) => fieldsOf(shape, `${shape.type.value}.`)),
  ];
  expect([...Object.keys(CASES), ...NOT_IN_THE_CHANGE].sort()).toEqual(fields.sort());
});

describe.each(Object.entries(CASES))('%s', (_, [before, after, shows]) => {
  it('shows in the comparison', () => {
    const { fields, steps } = comparePlans(planOf(before), planOf(after));
    const shown = [
      ...fields.map((field) => `${field.name}\n${field.after}`),
      ...steps.map(({ change, title, patch }) => `${change} ${title}\n${patch}`),
    ].join('\n');
    expect(shown).toContain(shows);
    expect(JSON.stringify([fields, steps])).not.toMatch(/hunter2|not shown here/);
  });

  it('comes back from a change', () => {
    const change = parseChange(changeOf(after));
    expect(parseChange(toChange(fromChange(change)).change)).toEqual(change);
  });
});
