'use client';

import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useVersionedForm } from '@/lib/client/use-versioned';
import type { SavedPolicy } from '@/lib/contract/policy';
import { policySchema } from '@/lib/core/model';
import { Checkbox, SelectField, TextField } from '../ui/field';
import { Form } from '../ui/form';

const SWITCHES = {
  selfApproval: 'A reviewer may approve their own change. For lab clusters; the runbook says so.',
  requireEvidence: 'A start needs evidence, even where the reviewers accepted its absence.',
  secondPersonAtPointOfNoReturn: 'A second person says go at the point of no return.',
} as const;

const options = (from: number, to: number): ReactNode =>
  Array.from({ length: to - from + 1 }, (_, index) => <option key={index}>{from + index}</option>);

interface PolicyFormProps {
  clusterId: string;
  saved: SavedPolicy;
  mayEdit: boolean;
}

export function PolicyForm({ clusterId, saved, mayEdit }: PolicyFormProps): ReactNode {
  const {
    values: policy,
    edit: set,
    save,
  } = useVersionedForm(
    { values: { ...saved, age: String(saved.maxEvidenceAgeMinutes) }, version: saved.version },
    ({ age, ...values }, version) =>
      api('PUT', `/clusters/${clusterId}/policy`, {
        ...values,
        maxEvidenceAgeMinutes: Number(age),
        version,
      }),
  );
  const setApprovers = (approvers: number): void =>
    set({ approvers, controlPlaneApprovers: Math.max(approvers, policy.controlPlaneApprovers) });

  const fields = (
    <fieldset disabled={!mayEdit} className="flex min-w-0 flex-col gap-4">
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <SelectField
          label="Approvers"
          value={policy.approvers}
          onValue={(value) => setApprovers(Number(value))}
        >
          {options(1, 2)}
        </SelectField>
        <SelectField
          label="Approvers for control plane or etcd changes"
          value={policy.controlPlaneApprovers}
          onValue={(value) => set({ controlPlaneApprovers: Number(value) })}
        >
          {options(policy.approvers, 4)}
        </SelectField>
        <TextField
          label="Greatest age of evidence, in minutes"
          hint="With older evidence a change cannot start."
          type="number"
          required
          min={1}
          max={policySchema.shape.maxEvidenceAgeMinutes.maxValue ?? undefined}
          value={policy.age}
          onValue={(age) => set({ age })}
        />
        <SelectField
          label="Who may break glass"
          hint="They can start without approval, outside the window or in a freeze, but never past a block. A review is owed afterwards."
          value={policy.breakGlassRole ?? ''}
          onValue={(role) =>
            set({ breakGlassRole: policySchema.shape.breakGlassRole.parse(role || null) })
          }
        >
          <option value="">Nobody</option>
          <option value="admin">Admins</option>
          <option value="reviewer">Reviewers and admins</option>
          <option value="author">Authors, reviewers and admins</option>
        </SelectField>
      </div>
      <div className="flex flex-col gap-2">
        {(Object.keys(SWITCHES) as (keyof typeof SWITCHES)[]).map((name) => (
          <Checkbox
            key={name}
            label={SWITCHES[name]}
            checked={policy[name]}
            onChecked={(checked) => set({ [name]: checked })}
          />
        ))}
      </div>
      <p className="text-muted">
        {mayEdit
          ? 'Saving counts the approvals of waiting changes again. One that now has too few goes back to review.'
          : 'Only an admin of this cluster can change its policy.'}
      </p>
    </fieldset>
  );
  if (!mayEdit) return fields;
  return (
    <Form action={save} submit="Save policy" success="Saved.">
      {fields}
    </Form>
  );
}
