import { memo, type ReactNode } from 'react';

/** The `list` of any field that takes one of the cluster's hosts. */
export const HOST_CHOICES = 'host-choices';

export interface HostChoice {
  name: string;
  roles: string[];
}

export const HostChoices = memo(function HostChoices({
  hosts,
}: {
  hosts: HostChoice[];
}): ReactNode {
  return (
    <datalist id={HOST_CHOICES}>
      {hosts.map(({ name, roles }) => (
        <option key={name} value={name} label={`${name}: ${roles.join(', ')}`} />
      ))}
    </datalist>
  );
});
