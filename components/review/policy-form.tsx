'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { policySchema, type Policy } from '@/lib/core/model';
import { Checkbox, SelectField, TextField } from '../ui/field';
import { Form, type FormValues } from '../ui/form';

const SWITCHES = {
  selfApproval: 'A reviewer may approve their own change. For lab clusters; the runbook says so.',
  requireEvidence: 'A start needs evidence, even where the reviewers accepted its absence.',
  secondPersonAtPointOfNoReturn: 'A second person says go at the point of no return.',
} as const;

const options = (from: number, to: number): ReactNode =>
  Array.from({ length: to - from + 1 }, (_, index) => <option key={index}>{from + index}</option>);

interface PolicyFormProps {
  clusterId: string;
  saved: Policy;
  mayEdit: boolean;
}

export function PolicyForm({ clusterId, saved, mayEdit }: PolicyFormProps): ReactNode {
  const [policy, setPolicy] = useState(saved);
  const [age, setAge] = useState(String(saved.maxEvidenceAgeMinutes));
  const set = (change: Partial<Policy>): void => setPolicy({ ...policy, ...change });
  const save = useAction<FormValues>(() =>
    api('PUT', `/clusters/${clusterId}/policy`, { ...policy, maxEvidenceAgeMinutes: Number(age) }),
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
          value={age}
          onValue={setAge}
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
