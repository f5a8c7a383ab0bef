import { FileUp, FolderUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import { IconButton } from '../ui/button';
import { TextArea } from '../ui/field';
import { FileButton } from '../ui/file-button';
import { Card } from '../ui/layout';
import { Mono } from '../ui/text';
import type { ImportState } from './use-import';

const EXAMPLE = `[kube_control_plane]
cp1 ansible_host=192.0.2.11 ip=192.0.2.11

[etcd:children]
kube_control_plane

[kube_node]
w1 ansible_host=192.0.2.21 ip=192.0.2.21`;

function Candidates({ state: { preview, source, choose } }: { state: ImportState }): ReactNode {
  if (!preview || preview.candidates.length < 2) return null;
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1 text-[13px] font-medium">
        {preview.clusters.length > 1 ? 'Or take only one' : 'Which inventory?'}
      </legend>
      {preview.candidates.map(({ hostsFile, hostCount }) => (
        <label key={hostsFile} className="flex min-h-7 items-center gap-2">
          <input
            type="radio"
            name="hostsFile"
            className="size-4 shrink-0"
            checked={source.hostsFile === hostsFile}
            onChange={() => choose(hostsFile)}
          />
          <Mono>{hostsFile}</Mono>
          <span className="text-muted whitespace-nowrap">
            {hostCount === undefined ? 'cannot be read' : count(hostCount, 'host')}
          </span>
        </label>
      ))}
    </fieldset>
  );
}

export function SourcePicker({ state }: { state: ImportState }): ReactNode {
  const { source, open, paste } = state;
  return (
    <Card title="Inventory">
      <div className="flex flex-col gap-2">
        <div className="flex flex-wrap gap-2">
          <FileButton icon={FolderUp} label="Choose a folder" folder onFiles={open} />
          <FileButton icon={FileUp} label="Choose a file or archive" onFiles={open} />
        </div>
        <p className="text-muted text-xs">
          A folder, zip or tar.gz brings <Mono>group_vars/</Mono> and <Mono>host_vars/</Mono> along,
          and may be a whole repository. Files are stored encrypted, and secrets are masked.
        </p>
      </div>
      {source.files ? (
        <div className="bg-sunken flex items-center justify-between rounded-md border pl-3">
          <Mono>{source.files.label}</Mono>
          <IconButton icon={X} label="Remove these files" onClick={() => paste(source.text)} />
        </div>
      ) : (
        <TextArea
          label="Or paste a hosts file"
          hint="INI, YAML, or the JSON that ansible-inventory --list prints."
          mono
          rows={10}
          wrap="off"
          placeholder={EXAMPLE}
          value={source.text}
          onValue={paste}
        />
      )}
      <Candidates state={state} />
    </Card>
  );
}
