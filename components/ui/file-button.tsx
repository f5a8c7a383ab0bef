import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { buttonClass } from './button';

interface FileButtonProps {
  icon: LucideIcon;
  label: string;
  folder?: boolean;
  multiple?: boolean;
  onFiles(files: File[]): void;
}

export function FileButton({
  icon: Icon,
  label,
  folder,
  multiple,
  onFiles,
}: FileButtonProps): ReactNode {
  return (
    <label
      className={`${buttonClass()} outline-accent relative cursor-pointer has-focus-visible:outline-2`}
    >
      <Icon />
      {label}
      <input
        type="file"
        className="sr-only"
        multiple={multiple}
        {...(folder && { webkitdirectory: '' })}
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          // So that choosing the same file again, after fixing it, is noticed.
          target.value = '';
          if (files.length > 0) onFiles(files);
        }}
      />
    </label>
  );
}
