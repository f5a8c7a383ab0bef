import { FileUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { HOST_CHOICES } from '../clusters/host-choices';
import { SelectField, TextArea, TextField } from '../ui/field';
import { FileButton } from '../ui/file-button';
import { Disclosure } from '../ui/layout';
import { GroupsField } from './groups';
import { bind, RoleBoxes, type Props } from './operation-props';
import { spreadsheetText } from './spreadsheet-text';

function Variables(props: Props<'add' | 'add-list' | 'replace'>): ReactNode {
  return (
    <TextArea
      label="Other variables"
      hint="YAML. Passwords are stored encrypted, and come back as <secret:…> tokens."
      placeholder="ansible_user: deploy"
      rows={2}
      {...bind(props, 'vars')}
    />
  );
}

function Addresses(props: Props<'add' | 'replace'>): ReactNode {
  return (
    <>
      <TextField
        label="Node address"
        placeholder="192.0.2.31"
        hint="Sets ip."
        {...bind(props, 'address')}
      />
      <TextField
        label="SSH address"
        placeholder="The same"
        hint="Sets ansible_host."
        {...bind(props, 'sshHost')}
      />
    </>
  );
}

function NewHostFields(props: Props<'add' | 'add-list'>): ReactNode {
  const { operation, onChange } = props;
  const { like, roles, groups, labels, taints, vars, position } = operation;
  // Only at first: emptying a field must not fold it away.
  const [open] = useState(Boolean(groups || labels || taints || vars) || position === 'first');
  return (
    <>
      <TextField
        label="Like"
        placeholder="Optional"
        hint="Takes that host’s roles, groups, labels and taints."
        list={HOST_CHOICES}
        className="sm:max-w-72"
        {...bind(props, 'like')}
      />
      {(roles || !like.trim()) && (
        <RoleBoxes
          roles={roles ?? ['worker']}
          onRoles={(chosen) => onChange({ ...operation, roles: chosen })}
        />
      )}
      <Disclosure summary="Groups, labels, taints and variables" open={open}>
        <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
          <GroupsField label="Groups" {...bind(props, 'groups')} />
          <SelectField label="Position in its groups" {...bind(props, 'position')} mono={false}>
            <option value="last">Last</option>
            <option value="first">First</option>
          </SelectField>
          <TextField label="Labels" placeholder="rack=r4, tier=batch" {...bind(props, 'labels')} />
          <TextField label="Taints" placeholder="gpu=true:NoSchedule" {...bind(props, 'taints')} />
        </div>
        <Variables {...props} />
      </Disclosure>
    </>
  );
}

export function AddFields(props: Props<'add'>): ReactNode {
  return (
    <>
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-3">
        <TextField
          label="New host"
          placeholder="w4"
          hint="Or a range, such as gpu[01:20]; its addresses count up."
          {...bind(props, 'host')}
        />
        <Addresses {...props} />
      </div>
      <NewHostFields {...props} />
    </>
  );
}

async function textOf(file: File): Promise<string> {
  return spreadsheetText(new Uint8Array(await file.arrayBuffer()));
}

export function AddListFields(props: Props<'add-list'>): ReactNode {
  const list = bind(props, 'list');
  return (
    <>
      <TextArea
        label="Host list"
        hint="CSV, or cells copied from a spreadsheet. A groups column sets groups; any other becomes a variable."
        placeholder={'name,ansible_host,ip\ngpu01,192.0.2.31,192.0.2.31'}
        rows={5}
        wrap="off"
        {...list}
      />
      <div>
        <FileButton
          icon={FileUp}
          label="Upload a list"
          onFiles={async ([file]) => file && list.onValue(await textOf(file))}
        />
      </div>
      <NewHostFields {...props} />
    </>
  );
}

export function RemoveFields(props: Props<'remove'>): ReactNode {
  return (
    <TextField
      label="Host to remove"
      list={HOST_CHOICES}
      className="sm:max-w-72"
      {...bind(props, 'host')}
    />
  );
}

export function ReorderFields(props: Props<'reorder'>): ReactNode {
  return (
    <TextField
      label="Host to list first"
      hint="It moves to the front of the control plane and etcd groups."
      list={HOST_CHOICES}
      className="sm:max-w-72"
      {...bind(props, 'host')}
    />
  );
}

export function ReplaceFields(props: Props<'replace'>): ReactNode {
  const [open] = useState(Boolean(props.operation.vars));
  return (
    <>
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-3">
        <TextField label="Host to replace" list={HOST_CHOICES} {...bind(props, 'host')} />
        <SelectField label="Order" className="sm:col-span-2" {...bind(props, 'order')} mono={false}>
          <option value="auto">Let the planner choose</option>
          <option value="add-first">Add the new host first</option>
          <option value="remove-first">Remove the old host first</option>
        </SelectField>
        <TextField
          label="New host"
          hint="It takes over the roles and groups. Repeat the name for a rebuilt machine."
          {...bind(props, 'with')}
        />
        <Addresses {...props} />
      </div>
      <Disclosure summary="Variables" open={open}>
        <Variables {...props} />
      </Disclosure>
    </>
  );
}
