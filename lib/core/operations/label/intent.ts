import { isNode } from '../../inventory';
import { listed, type Asked } from '../../model';
import { hostsNamedBy, refusal, type Situation, type Wish } from '../operation';

export function wishOfLabel(label: Asked<'label'>, situation: Situation): Wish {
  const matched = hostsNamedBy(label.hosts, situation).filter((host) =>
    isNode(situation.cluster, host),
  );
  if (matched.length === 0) throw refusal(situation, 'hosts', `${label.hosts} names no Node.`);
  const labels = Object.entries(label.labels ?? {}).map(([key, value]) =>
    value === null ? `drop the label ${key}` : `set the label ${key}=${value}`,
  );
  const taints = (label.taints ?? []).map((taint) =>
    taint.endsWith('-') ? `drop the taint ${taint.slice(0, -1)}` : `set the taint ${taint}`,
  );
  return {
    labels: [{ ...label, matched }],
    summary: [`On ${listed(matched)}, ${listed([...labels, ...taints])}.`],
  };
}
