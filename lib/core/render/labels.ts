import {
  counted,
  hasNoSsh,
  listed,
  type ChangeWindow,
  type HostList,
  type Phase,
  type Place,
  type Plan,
  type Severity,
  type Verdict,
} from '../model';

export const VERDICT_LABEL: Record<Verdict, string> = {
  ready: 'Ready',
  'needs-acknowledgement': 'Needs acknowledgement',
  blocked: 'Blocked',
};

export const SEVERITY_LABEL: Record<Severity, string> = {
  block: 'Block',
  acknowledge: 'Acknowledge',
  note: 'Note',
};

export const PHASE_LABEL: Record<Phase, string> = {
  'pre-check': 'Pre-checks',
  change: 'The change',
  'post-check': 'Post-checks',
};

/** The folder on the controller from which every command is run. */
export function workingFolderText({ profile }: Pick<Plan, 'profile'>): string {
  return (profile?.via ?? 'checkout') === 'checkout' ? 'the Kubespray checkout' : 'the repository';
}

export function placeText(place: Place, plan: Pick<Plan, 'profile'> = {}): string {
  if (place.on === 'person') return 'By hand';
  if (place.on === 'controller')
    return `On the ${hasNoSsh(plan) ? '' : 'Ansible '}controller, in ${workingFolderText(plan)}`;
  const hosts = `${place.hosts.length > 1 ? 'each of ' : ''}${place.hosts.join(', ')}`;
  return `${hasNoSsh(plan) ? 'At the console of' : 'On'} ${hosts}, as root`;
}

export function hostListText({ count, names }: HostList): string {
  if (count === 0) return 'none';
  return count > 8 ? `${counted(count, 'host')}: ${listed(names)}` : names.join(', ');
}

export function durationText(minutes: number): string {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  if (hours === 0) return `${rest} min`;
  return rest === 0 ? `${hours} h` : `${hours} h ${rest} min`;
}

export function estimatedMinutes({ steps }: Plan): number {
  return steps.reduce((sum, step) => sum + (step.optional ? 0 : step.estimatedMinutes), 0);
}

export function instantText(instant: string, timeZone: string): string {
  const format = new Intl.DateTimeFormat('en-GB', {
    timeZone,
    ...{ year: 'numeric', month: '2-digit', day: '2-digit', hour: '2-digit', minute: '2-digit' },
    hourCycle: 'h23',
  });
  const part = Object.fromEntries(
    format.formatToParts(new Date(instant)).map((p) => [p.type, p.value]),
  );
  return `${part.year}-${part.month}-${part.day} ${part.hour}:${part.minute}`;
}

export function windowText({ start, end, timeZone }: ChangeWindow): string {
  return `${instantText(start, timeZone)} to ${instantText(end, timeZone)} (${timeZone})`;
}
