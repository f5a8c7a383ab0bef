'use client';

import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { FileDiff, ListChecks, Terminal, Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import * as z from 'zod';
import { api, fetchHostsFile } from '@/lib/client/api';
import { useDebounced, useInBrowser } from '@/lib/client/hooks';
import { readFromTab, writeToTab } from '@/lib/client/tab-storage';
import type { ProcedureCheck } from '@/lib/contract/procedure';
import { procedurePartSchema, type ProcedurePart } from '@/lib/core/model';
import { Button, IconButton } from '../ui/button';
import { TextArea, TextField } from '../ui/field';
import { Card, Empty, Loading } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { ProcedureResult } from './result';

const EXAMPLE = `$ kubectl drain w2 --ignore-daemonsets
$ ansible-playbook -i inventory/prod/hosts.ini -b \\
    remove-node.yml -e node=w2`;

const typedSchema = z.object({ parts: z.array(procedurePartSchema), down: z.string() });
type Typed = z.infer<typeof typedSchema>;

function PartField({
  part,
  number,
  onChange,
}: {
  part: ProcedurePart;
  number: number;
  onChange(part: ProcedurePart): void;
}): ReactNode {
  const common = { mono: true, rows: 8, wrap: 'off', className: 'flex-1' };
  return 'shell' in part ? (
    <TextArea
      {...common}
      label={`${number}. Commands`}
      placeholder={EXAMPLE}
      value={part.shell}
      onValue={(shell) => onChange({ shell })}
    />
  ) : (
    <TextArea
      {...common}
      label={`${number}. The hosts file from here on`}
      value={part.hosts}
      onValue={(hosts) => onChange({ hosts })}
    />
  );
}

function ProcedureForm({
  clusterId,
  typed,
  onChange,
}: {
  clusterId: string;
  typed: Typed;
  onChange(change: Partial<Typed>): void;
}): ReactNode {
  const { parts, down } = typed;
  const addEdit = useMutation({
    mutationFn: async () =>
      parts.findLast((part) => 'hosts' in part)?.hosts ?? (await fetchHostsFile(clusterId)).text,
    // The edit goes before an empty last box, which is where its commands will be typed.
    onSuccess(hosts) {
      const filled = parts.filter((part) => !('shell' in part) || part.shell.trim());
      onChange({ parts: [...filled, { hosts }, { shell: '' }] });
    },
  });
  return (
    <Card title="Your procedure">
      {parts.map((part, index) => (
        <div key={index} className="flex items-start gap-1">
          <PartField
            part={part}
            number={index + 1}
            onChange={(next) => onChange({ parts: parts.with(index, next) })}
          />
          {parts.length > 1 && (
            <IconButton
              icon={Trash2}
              label={`Delete part ${index + 1}`}
              onClick={() => onChange({ parts: parts.toSpliced(index, 1) })}
            />
          )}
        </div>
      ))}
      <div className="flex flex-wrap gap-2">
        <Button icon={FileDiff} busy={addEdit.isPending} onClick={() => addEdit.mutate()}>
          Add an inventory edit
        </Button>
        <Button icon={Terminal} onClick={() => onChange({ parts: [...parts, { shell: '' }] })}>
          Add more commands
        </Button>
      </div>
      <ErrorNotice error={addEdit.error} />
      <TextField
        label="Hosts that are down"
        mono
        placeholder="None"
        value={down}
        onValue={(value) => onChange({ down: value })}
      />
    </Card>
  );
}

function Checker({ clusterId }: { clusterId: string }): ReactNode {
  const storageKey = `procedure-${clusterId}`;
  const [typed, setTyped] = useState<Typed>(
    () => readFromTab(storageKey, typedSchema) ?? { parts: [{ shell: '' }], down: '' },
  );
  useEffect(() => writeToTab(storageKey, typed), [storageKey, typed]);

  const settled = useDebounced(typed, 500);
  const procedure = {
    parts: settled.parts,
    unreachable: settled.down.split(/[\s,]+/).filter(Boolean),
  };
  const started = procedure.parts.some((part) => 'shell' in part && part.shell.trim());
  const { data, error, isFetching } = useQuery({
    queryKey: ['procedure', clusterId, procedure],
    queryFn: async () => ({
      procedure,
      check: await api<ProcedureCheck>(
        'POST',
        `/clusters/${clusterId}/procedure-checks`,
        procedure,
      ),
    }),
    enabled: started,
    placeholderData: keepPreviousData,
  });

  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,5fr)_minmax(0,7fr)]">
      <ProcedureForm
        clusterId={clusterId}
        typed={typed}
        onChange={(change) => setTyped((old) => ({ ...old, ...change }))}
      />
      <div
        aria-busy={isFetching || settled !== typed}
        className="flex flex-col gap-4 aria-busy:grayscale"
      >
        {!started && (
          <Card flush>
            <Empty icon={ListChecks} title="Paste the commands from your wiki">
              Prompts, comments and continued lines are fine. Add an inventory edit wherever the
              procedure changes the hosts file. Nothing is run.
            </Empty>
          </Card>
        )}
        <ErrorNotice error={error} />
        {started &&
          !error &&
          (data ? (
            <ProcedureResult clusterId={clusterId} {...data} />
          ) : (
            <Loading>Checking…</Loading>
          ))}
      </div>
    </div>
  );
}

export function ProcedureChecker({ clusterId }: { clusterId: string }): ReactNode {
  return useInBrowser() ? <Checker clusterId={clusterId} /> : <Loading />;
}
