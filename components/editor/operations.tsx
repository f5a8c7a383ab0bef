import {
  ArrowLeftRight,
  ArrowUpToLine,
  CircleArrowUp,
  LifeBuoy,
  ListPlus,
  Minus,
  Plus,
  Power,
  Repeat,
  ShieldCheck,
  Tag,
  Trash2,
  Wrench,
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
import type { Props } from './operation-props';
import {
  LabelFields,
  MaintainFields,
  RecoverFields,
  RenewFields,
  RepairFields,
  RolesFields,
  UpgradeFields,
} from './upkeep-fields';
import type { Editor } from './use-editor';
import { WavesFields } from './waves';

type Type = DraftOperation['type'];
interface Kind<Of extends Type> {
  label: string;
  icon: LucideIcon;
  Fields(props: Props<Of>): ReactNode;
}

const KINDS: { [Of in Type]: Kind<Of> } = {
  add: { label: 'Add a host', icon: Plus, Fields: AddFields },
  'add-list': { label: 'Add from a list', icon: ListPlus, Fields: AddListFields },
  remove: { label: 'Remove a host', icon: Minus, Fields: RemoveFields },
  replace: { label: 'Replace a host', icon: ArrowLeftRight, Fields: ReplaceFields },
  maintain: { label: 'Patch or reboot', icon: Power, Fields: MaintainFields },
  upgrade: { label: 'Upgrade Kubernetes', icon: CircleArrowUp, Fields: UpgradeFields },
  label: { label: 'Change labels or taints', icon: Tag, Fields: LabelFields },
  roles: { label: 'Change a host’s roles', icon: Repeat, Fields: RolesFields },
  renew: { label: 'Renew certificates', icon: ShieldCheck, Fields: RenewFields },
  reorder: { label: 'List a host first', icon: ArrowUpToLine, Fields: ReorderFields },
  repair: { label: 'Repair an etcd member', icon: Wrench, Fields: RepairFields },
  recover: { label: 'Recover from lost quorum', icon: LifeBuoy, Fields: RecoverFields },
};
const TYPES = Object.keys(KINDS) as Type[];
/** This many are in view, and the rest folded. */
const USUAL = 5;

function AddButtons({ types, editor }: { types: Type[]; editor: Editor }): ReactNode {
  const add = (type: Type): void =>
    editor.edit(({ operations }) => ({ operations: [...operations, newOperation(type)] }));
  return (
    <div className="flex flex-wrap gap-2">
      {types.map((type) => (
        <Button key={type} icon={KINDS[type].icon} onClick={() => add(type)}>
          {KINDS[type].label}
        </Button>
      ))}
    </div>
  );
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
  const { label, icon: Icon, Fields } = KINDS[type] as Kind<Type>;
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

/** `instead` takes the place of the buttons, where something else says what is to be done. */
export function Operations({
  editor,
  instead,
}: {
  editor: Editor;
  instead?: ReactNode;
}): ReactNode {
  const { draft, edit } = editor;
  return (
    <Card title="Operations" flush>
      {draft.operations.map((operation) => (
        <OperationItem key={operation.key} editor={editor} operation={operation} />
      ))}
      <div className="flex flex-col gap-3 p-4">
        {instead ?? (
          <>
            {draft.operations.length === 0 && !draft.state && (
              <p className="text-muted">
                Say what should change. The planner puts several operations into a safe order.
              </p>
            )}
            <AddButtons types={TYPES.slice(0, USUAL)} editor={editor} />
            <Disclosure summary="Upgrade, labels, roles, certificates and etcd">
              <AddButtons types={TYPES.slice(USUAL)} editor={editor} />
            </Disclosure>
          </>
        )}
        <WavesFields editor={editor} />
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
