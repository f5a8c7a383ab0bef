import {
  ArrowLeftRight,
  ArrowUpToLine,
  ListPlus,
  Minus,
  Plus,
  Trash2,
  X,
  type LucideIcon,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { DraftOperation } from '@/lib/contract/draft';
import { HOST_CHOICES } from '../clusters/host-choices';
import { Button, IconButton } from '../ui/button';
import { Checkbox, TextField } from '../ui/field';
import { Card, Disclosure } from '../ui/layout';
import { Mono } from '../ui/text';
import { FieldProblems } from './field-problems';
import { newOperation } from './new-operation';
import {
  AddFields,
  AddListFields,
  RemoveFields,
  ReorderFields,
  ReplaceFields,
} from './operation-fields';
import type { Editor } from './use-editor';

const KINDS: Record<DraftOperation['type'], { label: string; icon: LucideIcon }> = {
  add: { label: 'Add a host', icon: Plus },
  'add-list': { label: 'Add from a list', icon: ListPlus },
  remove: { label: 'Remove a host', icon: Minus },
  replace: { label: 'Replace a host', icon: ArrowLeftRight },
  reorder: { label: 'List a host first', icon: ArrowUpToLine },
};

function Fields({
  operation,
  onChange,
}: {
  operation: DraftOperation;
  onChange(next: DraftOperation): void;
}): ReactNode {
  switch (operation.type) {
    case 'add':
      return <AddFields operation={operation} onChange={onChange} />;
    case 'add-list':
      return <AddListFields operation={operation} onChange={onChange} />;
    case 'remove':
      return <RemoveFields operation={operation} onChange={onChange} />;
    case 'reorder':
      return <ReorderFields operation={operation} onChange={onChange} />;
    case 'replace':
      return <ReplaceFields operation={operation} onChange={onChange} />;
  }
}

function setDown({ draft, edit }: Editor, host: string, down: boolean): void {
  const others = draft.unreachable.filter((name) => name !== host);
  edit({ unreachable: down ? [...others, host] : others });
}

function OperationItem({
  editor,
  operation,
}: {
  editor: Editor;
  operation: DraftOperation;
}): ReactNode {
  const { key, type } = operation;
  const { label, icon: Icon } = KINDS[type];
  const leaving = type === 'remove' || type === 'replace' ? operation.host.trim() : null;
  const warnings = editor.check?.warnings?.filter(({ field }) => field === key) ?? [];
  const put = (...instead: DraftOperation[]): void =>
    editor.edit(({ operations }) => ({
      operations: operations.flatMap((each) => (each.key === key ? instead : each)),
    }));

  return (
    <div role="group" aria-label={label} className="flex flex-col gap-3 border-b px-4 pt-2 pb-4">
      <div className="-mb-1 flex items-center justify-between">
        <h3 className="flex items-center gap-2 font-semibold">
          <Icon className="text-muted" />
          {label}
        </h3>
        <IconButton icon={Trash2} label="Delete this operation" onClick={() => put()} />
      </div>
      <Fields operation={operation} onChange={put} />
      {leaving && (
        <Checkbox
          label={`${leaving} is down, and cannot be reached`}
          checked={editor.draft.unreachable.includes(leaving)}
          onChecked={(down) => setDown(editor, leaving, down)}
        />
      )}
      <FieldProblems field={key} problems={[...editor.problemsAt(key), ...warnings]} />
    </div>
  );
}

function DownHosts({ editor }: { editor: Editor }): ReactNode {
  const [typed, setTyped] = useState('');
  const { unreachable } = editor.draft;
  return (
    <Disclosure
      summary={`Hosts that are down (${unreachable.length})`}
      open={unreachable.length > 0}
    >
      <form
        className="flex flex-wrap items-center gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          setDown(editor, typed.trim(), true);
          setTyped('');
        }}
      >
        {unreachable.map((host) => (
          <span key={host} className="bg-sunken flex items-center rounded-md border pl-2.5">
            <Mono>{host}</Mono>
            <IconButton
              icon={X}
              label={`${host} is not down`}
              onClick={() => setDown(editor, host, false)}
            />
          </span>
        ))}
        <TextField
          label="A host that is down"
          hideLabel
          placeholder="Host"
          mono
          list={HOST_CHOICES}
          value={typed}
          onValue={setTyped}
        />
        <Button type="submit" disabled={!typed.trim()}>
          Mark as down
        </Button>
      </form>
    </Disclosure>
  );
}

export function Operations({ editor }: { editor: Editor }): ReactNode {
  const { draft, edit } = editor;
  return (
    <Card title="Operations" flush>
      {draft.operations.map((operation) => (
        <OperationItem key={operation.key} editor={editor} operation={operation} />
      ))}
      <div className="flex flex-col gap-3 p-4">
        {draft.operations.length === 0 && !draft.state && (
          <p className="text-muted">
            Say what should change. The planner puts several operations into a safe order.
          </p>
        )}
        <div className="flex flex-wrap gap-2">
          {Object.entries(KINDS).map(([type, { label, icon }]) => (
            <Button
              key={type}
              icon={icon}
              onClick={() =>
                edit({
                  operations: [...draft.operations, newOperation(type as DraftOperation['type'])],
                })
              }
            >
              {label}
            </Button>
          ))}
        </div>
        <Checkbox
          label={
            <>
              Add an optional preview run, with <Mono>--check --diff</Mono>
            </>
          }
          checked={draft.preview}
          onChecked={(preview) => edit({ preview })}
        />
        <DownHosts editor={editor} />
        <FieldProblems field="unreachable" problems={editor.problemsAt('unreachable')} />
      </div>
    </Card>
  );
}
