import { ROLE_GROUP, type Role, type Run } from '../../model';
import { unjoinedFirst } from '../evidence/unjoined-first';
import type { PlanRule, Report } from '../rule';
import { fileOf, grouped } from './trace-queries';

const HARM: Partial<Record<Role, string>> = {
  'control-plane':
    'Kubespray takes the first control plane for the one that made the cluster, and may run kubeadm init on it with a new certificate authority',
  etcd: 'Kubespray would make a new etcd certificate authority on it and copy that over the other members’',
};

interface Lead {
  host: string;
  role: Role;
  run?: Run;
}

function report({ host, role, run }: Lead): Report {
  const when = run ? `when step ${run.step.number} runs ${fileOf(run)}` : 'in the final inventory';
  return {
    severity: 'block',
    message: `${host} is new or wiped, and stands first in ${ROLE_GROUP[role]} ${when}. ${HARM[role]}.`,
    fix: `List ${host} last in ${ROLE_GROUP[role]}. If it should lead, move it in a later change, once it has joined.`,
    hosts: [host],
    step: run?.step.id,
  };
}

export const controlPlaneNotFirst: PlanRule = {
  id: 'control-plane-not-first',
  title: 'No new host stands first among the control planes or in etcd',
  severity: 'block',
  firesWhen: 'A new or rebuilt host stands first in `kube_control_plane` or in `etcd`.',
  why: 'Kubespray takes the certificate authorities from the first host of each group. A new host has none, so it makes new ones, and the cluster stops trusting itself.',
  fix: 'Append new hosts at the end of both groups.',
  upstream: ['roles/etcd/tasks/gen_certs_script.yml', 'docs/operations/nodes.md'],
  checkPlan(context) {
    const { trace } = context;
    const { cluster, holders, exits } = trace.end;
    const duringRuns = trace.runs
      .filter(({ playbook }) => !['facts', 'boilerplate', 'reset'].includes(playbook))
      .flatMap((run) => run.newFirsts.map((lead): Lead => ({ ...lead, run })));
    const atTheEnd = (['control-plane', 'etcd'] as const).flatMap((role): Lead[] => {
      const [host] = cluster.roles[role];
      const isNew = host !== undefined && !holders[role].includes(host);
      return isNew && !exits.some((exit) => exit.host === host) ? [{ host, role }] : [];
    });
    const leads = grouped([...duringRuns, ...atTheEnd], ({ host, role }) => `${host} ${role}`);
    return [...leads.map(([first]) => report(first)), ...unjoinedFirst(context)];
  },
};
