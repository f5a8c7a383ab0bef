import type { ReactNode } from 'react';
import type { Assignment, Variable } from '@/lib/contract/variables';
import type { Layer } from '@/lib/core/model';
import { StatusBadge } from '../ui/status';
import { Mono, Prose } from '../ui/text';

const LAYER_LABEL: Record<Layer, string> = {
  'role-defaults': 'Kubespray default',
  'inventory-group': 'Group, in the hosts file',
  group_vars: 'Group variables',
  'inventory-host': 'Host, in the hosts file',
  host_vars: 'Host variables',
  'play-vars': 'Kubespray play variable',
  'role-vars': 'Kubespray role variable',
  'extra-vars': 'Passed with -e',
};

/** As JSON, so that the text "false" is not taken for the boolean. */
function written(value: unknown): string {
  const flat = JSON.stringify(value);
  return flat.length > 60 ? JSON.stringify(value, null, 2) : flat;
}

function Source({ layer, file, line, group }: Omit<Assignment, 'value'>): ReactNode {
  return (
    <p className="text-muted text-xs">
      {LAYER_LABEL[layer]}
      {group && ` (${group})`}
      {file && (
        <span className="block">
          <Mono>{line ? `${file}:${line}` : file}</Mono>
        </span>
      )}
    </p>
  );
}

function Value({ variable: { state, value, raw, reason } }: { variable: Variable }): ReactNode {
  if (state === 'undefined')
    return <p className="text-muted">Not set by the inventory, nor among the recorded defaults.</p>;
  const templated = raw !== null && written(raw) !== written(value);
  return (
    <div className="flex flex-col gap-1 whitespace-pre-wrap">
      {state === 'known' ? (
        <Mono>{written(value)}</Mono>
      ) : (
        <p>
          <StatusBadge status="unknown" /> <Prose text={reason ?? ''} />
        </p>
      )}
      {templated && (
        <p className="text-muted text-xs">
          Written as <Mono>{written(raw)}</Mono>
        </p>
      )}
    </div>
  );
}

export function VariableRow({ variable }: { variable: Variable }): ReactNode {
  const { name, source, overridden, ansibleInventory } = variable;
  return (
    <li className="grid grid-cols-1 gap-x-4 gap-y-1.5 px-4 py-2.5 md:grid-cols-[17rem_minmax(0,1fr)_minmax(0,1fr)]">
      <p className="font-medium">
        <Mono>{name}</Mono>
      </p>
      <Value variable={variable} />
      <div>
        {source && <Source {...source} />}
        {ansibleInventory && <p className="text-warn text-xs">{ansibleInventory.explanation}</p>}
      </div>
      {overridden.map(({ value, ...from }, index) => (
        <div key={index} className="grid grid-cols-subgrid md:col-span-2 md:col-start-2">
          <p className="text-muted text-xs">
            Overrides {value === null ? 'a value' : <Mono>{JSON.stringify(value)}</Mono>}
          </p>
          <Source {...from} />
        </div>
      ))}
    </li>
  );
}
