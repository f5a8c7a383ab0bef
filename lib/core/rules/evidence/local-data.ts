import { listed, type NodeForecast } from '../../model';
import { grouped, hostsIn } from '../plan/trace-queries';
import type { PlanRule, Report } from '../rule';
import { unlessUnseen } from './forecast-result';

type Telling = Pick<Report, 'severity' | 'fix'> & { says: string };

const TELLINGS: Record<NodeForecast['losses'][number]['type'], Telling> = {
  'local-volume': {
    severity: 'acknowledge',
    says: 'the local volume of',
    fix: 'Copy the data off, or let the application replicate it. Then delete the claim, or its pod stays Pending.',
  },
  'bare-pod': {
    severity: 'acknowledge',
    says: 'pods that no controller will recreate:',
    fix: 'Recreate them elsewhere, or have their owners agree: the drain deletes them.',
  },
  'host-path': {
    severity: 'acknowledge',
    says: 'what these pods keep in hostPath volumes:',
    fix: 'Copy it off, or confirm with the owners that it can go.',
  },
  'empty-dir': {
    severity: 'note',
    says: 'the emptyDir volumes of',
    fix: 'None needed, unless a pod keeps more than scratch data there.',
  },
};

export const localData: PlanRule = {
  id: 'local-data',
  title: 'Nothing is lost with a leaving node',
  severity: 'acknowledge',
  firesWhen:
    'A leaving node holds a local volume, hostPath data, or a pod that nothing will recreate. emptyDir volumes are a note.',
  why: 'A drain moves pods, not disks. What lives only on the node goes with it.',
  fix: 'Move the data, or have its owner agree to the loss.',
  checkPlan({ forecast }) {
    if (!forecast) return 'not-applicable';
    const losses = forecast.nodes.flatMap(({ host, losses }) =>
      losses.map((loss) => ({ ...loss, host })),
    );
    const reports = grouped(losses, ({ type }) => type).map((group): Report => {
      const { severity, says, fix } = TELLINGS[group[0].type];
      const hosts = hostsIn(group);
      const message = `${forecast.nodes.some(({ returns }) => returns) ? 'With the drain of' : 'With'} ${listed(hosts)} the cluster loses ${says} ${listed([...new Set(group.map(({ name }) => name))])}.`;
      return { severity, message, fix, hosts };
    });
    return unlessUnseen(forecast, ['nodes', 'pods', 'volumes'], reports);
  },
};
