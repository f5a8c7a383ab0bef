// The forms of the operations that work on hosts which stay.
import { use, useId, useState, type ReactNode } from 'react';
import { HOST_CHOICES } from '../clusters/host-choices';
import { SelectField, TextArea, TextField } from '../ui/field';
import { Disclosure } from '../ui/layout';
import { Groups } from './groups';
import { bind, RoleBoxes, type Props } from './operation-props';
import { SecretWarning } from './secret-warning';

const ROW = 'grid grid-cols-1 gap-3 sm:grid-cols-3';

function Hosts({
  label = 'Hosts',
  ...props
}: Props<'maintain' | 'label' | 'renew' | 'upgrade'> & { label?: string }): ReactNode {
  const list = useId();
  return (
    <>
      <TextField
        label={label}
        hint="A group, names, or any Ansible pattern."
        list={list}
        {...bind(props, 'hosts')}
      />
      <datalist id={list}>
        {use(Groups).map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

const REBOOTS = { false: false, true: true, 'if-required': 'if-required' } as const;

export function MaintainFields(props: Props<'maintain'>): ReactNode {
  const { operation, onChange } = props;
  return (
    <>
      <div className={ROW}>
        <Hosts {...props} />
        <SelectField
          label="Reboot"
          value={String(operation.reboot)}
          onValue={(choice) =>
            onChange({ ...operation, reboot: REBOOTS[choice as keyof typeof REBOOTS] })
          }
        >
          <option value="false">No</option>
          <option value="true">Yes</option>
          <option value="if-required">If the system asks for it</option>
        </SelectField>
        <TextField
          label="Work by hand"
          placeholder="Optional: swap the disk"
          maxLength={150}
          {...bind(props, 'manual')}
          mono={false}
        />
      </div>
      <TextArea
        label="Command"
        hint="Optional. It runs as root on each host, once that is drained."
        placeholder="apt-get -y upgrade"
        rows={1}
        className="*:field-sizing-content"
        {...bind(props, 'run')}
      />
      <SecretWarning texts={[operation.run, operation.manual]} />
    </>
  );
}

export function RepairFields(props: Props<'repair'>): ReactNode {
  return (
    <TextField
      label="Host of the broken member"
      hint="Its data is set aside, and it joins etcd anew. The Node stays."
      list={HOST_CHOICES}
      className="sm:max-w-96"
      {...bind(props, 'host')}
    />
  );
}

export function RolesFields(props: Props<'roles'>): ReactNode {
  const { operation, onChange } = props;
  return (
    <>
      <TextField
        label="Host"
        hint="It is removed and wiped, and joins again in these roles:"
        list={HOST_CHOICES}
        className="sm:max-w-96"
        {...bind(props, 'host')}
      />
      <RoleBoxes roles={operation.roles} onRoles={(roles) => onChange({ ...operation, roles })} />
    </>
  );
}

export function LabelFields(props: Props<'label'>): ReactNode {
  return (
    <div className={ROW}>
      <Hosts {...props} />
      <TextField
        label="Labels"
        placeholder="tier=batch, old-"
        hint="A final - drops one."
        {...bind(props, 'labels')}
      />
      <TextField label="Taints" placeholder="gpu=true:NoSchedule" {...bind(props, 'taints')} />
    </div>
  );
}

export function UpgradeFields(props: Props<'upgrade'>): ReactNode {
  const [open] = useState(Boolean(props.operation.hosts || props.operation.from));
  return (
    <>
      <div className={ROW}>
        <TextField
          label="Kubernetes version"
          placeholder="1.34.3"
          {...bind(props, 'kubeVersion')}
        />
        <TextField
          label="Kubespray tag"
          placeholder="The same"
          hint="The cluster takes it on closing."
          {...bind(props, 'kubespray')}
        />
      </div>
      <Disclosure summary="Take up an upgrade that stopped" open={open}>
        <div className={ROW}>
          <Hosts label="Only these workers" {...props} />
          <TextField label="Version it started from" {...bind(props, 'from')} />
        </div>
      </Disclosure>
    </>
  );
}

export function RenewFields(props: Props<'renew'>): ReactNode {
  return (
    <div className={ROW}>
      <Hosts label="Control planes" {...props} />
    </div>
  );
}

export function RecoverFields(props: Props<'recover'>): ReactNode {
  return (
    <div className={ROW}>
      <TextField
        label="Restart etcd on"
        hint="Mark the dead hosts as down, below."
        list={HOST_CHOICES}
        {...bind(props, 'from')}
      />
      <TextField
        label="Snapshot on that host"
        placeholder="None: from its own data"
        className="sm:col-span-2"
        {...bind(props, 'snapshot')}
      />
    </div>
  );
}
