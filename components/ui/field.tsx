import { useId, type ComponentProps, type ReactNode } from 'react';
import { typedSecretIn } from '@/lib/core/model';

export const CONTROL =
  'min-h-8 w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 py-1 placeholder:text-muted/75 disabled:opacity-60';

interface Labelled {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
  mono?: boolean;
  /** Others read the text as it is typed, so a secret in it draws a warning. */
  shared?: boolean;
  className?: string;
  onValue?(value: string): void;
}

interface ControlProps {
  id: string;
  className: string;
  'aria-describedby'?: string;
  spellCheck?: boolean;
  autoCapitalize?: string;
  onChange(event: { target: { value: string } }): void;
}

function useField<Props extends Labelled & { value?: unknown }>(
  props: Props,
): [Omit<Props, keyof Labelled> & ControlProps, (control: ReactNode) => ReactNode] {
  const { label, hideLabel, hint, mono, shared, className = '', onValue, ...rest } = props;
  const id = useId();
  const secret = shared && typedSecretIn(String(props.value ?? ''));
  const control: ControlProps = {
    id,
    className: mono ? `${CONTROL} font-mono text-[13px]` : CONTROL,
    'aria-describedby': hint ? `${id}-hint` : undefined,
    onChange: (event) => onValue?.(event.target.value),
    ...(mono && { spellCheck: false, autoCapitalize: 'off' }),
  };
  const frame = (element: ReactNode): ReactNode => (
    <div className={`flex min-w-0 flex-col gap-1 ${className}`}>
      <label htmlFor={id} className={hideLabel ? 'sr-only' : 'text-[13px] font-medium'}>
        {label}
      </label>
      {element}
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
      {secret && (
        <p role="alert" className="text-warn text-xs">
          This seems to hold {secret}. It is saved as typed, and everyone who can see the cluster
          reads it.
        </p>
      )}
    </div>
  );
  return [{ ...rest, ...control }, frame];
}

export function TextField(props: Labelled & ComponentProps<'input'>): ReactNode {
  const [control, frame] = useField(props);
  return frame(<input autoComplete="off" {...control} />);
}

export function TextArea(props: Labelled & ComponentProps<'textarea'>): ReactNode {
  const [control, frame] = useField(props);
  return frame(<textarea rows={3} {...control} />);
}

export function SelectField(props: Labelled & ComponentProps<'select'>): ReactNode {
  const [control, frame] = useField(props);
  return frame(<select {...control} />);
}

interface CheckboxProps {
  label: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChecked(checked: boolean): void;
}

export function Checkbox({ label, onChecked, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className="inline-flex min-h-6 items-center gap-2">
      <input
        type="checkbox"
        className="size-4 shrink-0"
        onChange={(event) => onChecked(event.target.checked)}
        {...rest}
      />
      <span>{label}</span>
    </label>
  );
}
