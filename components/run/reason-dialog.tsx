'use client';

import type { ComponentProps, ReactNode } from 'react';
import { AskDialog } from '../ui/ask-dialog';
import { TextArea } from '../ui/field';
import { useKeptText } from './use-kept';

interface ReasonDialogProps extends Omit<
  ComponentProps<typeof AskDialog>,
  'onConfirm' | 'children'
> {
  changeId: string;
  field?: string;
  optional?: boolean;
  onConfirm(reason: string): Promise<unknown>;
  children?: ReactNode;
}

/** Asks for the words that go into the record. */
export function ReasonDialog(props: ReasonDialogProps): ReactNode {
  const { changeId, field = 'Reason', optional, onConfirm, children, ...dialog } = props;
  const [reason, setReason] = useKeptText(changeId, dialog.question);
  async function confirm(): Promise<void> {
    await onConfirm(reason);
    setReason('');
  }
  return (
    <AskDialog {...dialog} onConfirm={confirm}>
      {children}
      <TextArea
        shared
        label={field}
        hint="It goes into the as-run record, with your name."
        required={!optional}
        maxLength={4_000}
        value={reason}
        onValue={setReason}
      />
    </AskDialog>
  );
}
