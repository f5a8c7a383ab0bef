import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';

const VARIANTS = {
  primary: 'border-transparent bg-accent text-on-accent hover:opacity-90',
  plain: 'border-line-strong bg-surface hover:bg-sunken',
  danger: 'border-line-strong bg-surface text-bad hover:bg-bad-soft',
  quiet: 'border-transparent text-muted hover:bg-sunken hover:text-ink',
};
export type Variant = keyof typeof VARIANTS;

/** For links that look like buttons. */
export function buttonClass(variant: Variant = 'plain'): string {
  return `inline-flex min-h-8 items-center justify-center gap-1.5 rounded-md border px-3 py-1 font-medium disabled:opacity-50 aria-disabled:opacity-50 ${VARIANTS[variant]}`;
}

interface ButtonProps extends ComponentProps<'button'> {
  variant?: Variant;
  icon?: LucideIcon;
  /** Given, true or false, by every button that sends something. */
  busy?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, icon: Icon, busy, onClick, className = '', children, ...rest } = props;
  function click(event: MouseEvent<HTMLButtonElement>): void {
    // A quick reply can arrive between the two halves of a double click.
    const isSecondClick = busy !== undefined && event.detail > 1;
    if (busy || isSecondClick) event.preventDefault();
    else onClick?.(event);
  }
  return (
    <button
      type="button"
      // A button that is `disabled` loses the keyboard's focus.
      aria-disabled={busy || undefined}
      onClick={click}
      className={`${buttonClass(variant)} ${className}`}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export const ICON_BUTTON =
  'inline-flex size-8 shrink-0 items-center justify-center rounded-md text-muted hover:bg-sunken hover:text-ink disabled:opacity-30';

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button type="button" aria-label={label} title={label} className={ICON_BUTTON} {...rest}>
      <Icon />
    </button>
  );
}
