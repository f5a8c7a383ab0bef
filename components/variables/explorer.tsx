'use client';

import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useDebounced } from '@/lib/client/hooks';
import type { Variable } from '@/lib/contract/variables';
import { HOST_CHOICES, HostChoices, type HostChoice } from '../clusters/host-choices';
import { TextField } from '../ui/field';
import { Card, Loading } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { usePager } from '../ui/pager';
import { searchVariables } from './search';
import { VariableRow } from './variable-row';

function useVariables(
  clusterId: string,
  query: Record<string, string>,
  enabled: boolean,
): UseQueryResult<Variable[]> {
  const path = `/clusters/${clusterId}/variables?${new URLSearchParams(query)}`;
  return useQuery({
    queryKey: [path],
    queryFn: async () => (await api<{ variables: Variable[] }>('GET', path)).variables,
    placeholderData: keepPreviousData,
    enabled,
  });
}

interface ExplorerProps {
  clusterId: string;
  hosts: HostChoice[];
  initial: { host: string; name: string };
}

export function VariableExplorer({ clusterId, hosts, initial }: ExplorerProps): ReactNode {
  const [typed, setTyped] = useState({ ...initial, extra: '' });
  const settled = useDebounced(typed);
  const [host, name] = [settled.host.trim(), settled.name.trim()];
  useEffect(() => {
    history.replaceState(null, '', `?${new URLSearchParams({ host, ...(name && { name }) })}`);
  }, [host, name]);

  const all = useVariables(clusterId, { host }, host !== '');
  const { meant, similar } = searchVariables(all.data ?? [], name, settled.extra);
  const exact = useVariables(
    clusterId,
    { host, name: meant, extra: settled.extra },
    host !== '' && name !== '',
  );
  const named = name
    ? (exact.data ?? []).filter(({ state }) => state !== 'undefined' || similar.length === 0)
    : [];
  const isDefault = ({ source }: Variable): number => Number(source?.layer === 'role-defaults');
  const ownFirst = similar.toSorted((a, b) => isDefault(a) - isDefault(b));
  const { shown, pager } = usePager([...named, ...ownFirst], 100);
  const error = all.error ?? exact.error;

  return (
    <Card flush>
      <div className="grid grid-cols-1 gap-3 border-b p-4 sm:grid-cols-3">
        <TextField
          label="Host"
          mono
          list={HOST_CHOICES}
          value={typed.host}
          onValue={(value) => setTyped({ ...typed, host: value })}
        />
        <TextField
          label="Variable"
          mono
          type="search"
          placeholder="kube_version"
          value={typed.name}
          onValue={(value) => setTyped({ ...typed, name: value })}
        />
        <TextField
          label="Try it with -e"
          mono
          disabled={!typed.name}
          placeholder="name=value"
          value={typed.extra}
          onValue={(extra) => setTyped({ ...typed, extra })}
        />
        <HostChoices hosts={hosts} />
      </div>
      {error && (
        <div className="p-4">
          <ErrorNotice error={error} />
        </div>
      )}
      {!host && (
        <p className="text-muted p-4">Choose a host to see what a Kubespray run gives it.</p>
      )}
      {host && all.isPending && <Loading />}
      {host && !error && (
        <ul
          aria-label="Variables"
          aria-busy={all.isFetching || exact.isFetching}
          className="divide-y"
        >
          {shown.map((variable) => (
            <VariableRow key={variable.name} variable={variable} />
          ))}
        </ul>
      )}
      {pager}
    </Card>
  );
}
