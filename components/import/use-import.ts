import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '@/lib/client/api';
import { count } from '@/lib/client/format';
import { useDebounced } from '@/lib/client/hooks';
import type { ImportPreview, PreviewRequest, Upload } from '@/lib/contract/clusters';
import { uploadOf } from './read-files';

interface Source {
  /** Counts every edit, so that the upload itself need not be compared. */
  serial: number;
  text: string;
  files?: { label: string; upload: Upload };
  hostsFile?: string;
  error?: Error;
}

export interface ImportState {
  source: Source;
  upload: Upload | null;
  preview: ImportPreview | undefined;
  /** The preview is of something older than what is in the form. */
  reading: boolean;
  error: Error | null;
  paste(text: string): void;
  open(files: File[]): Promise<void>;
  choose(hostsFile: string): void;
  retry(): void;
}

function uploadFrom({ text, files, hostsFile }: Source): Upload | null {
  if (files) return { ...files.upload, hostsFile };
  return text.trim() ? { text } : null;
}

function labelOf(files: File[]): string {
  const [first] = files;
  const folder = first?.webkitRelativePath.split('/')[0];
  if (folder) return `${folder}/ (${count(files.length, 'file')})`;
  return files.length === 1 && first ? first.name : count(files.length, 'file');
}

/** What was pasted or chosen, and the server's preview of it. */
export function useImport(target: Omit<PreviewRequest, 'upload'>): ImportState {
  const [source, setSource] = useState<Source>({ serial: 0, text: '' });
  const update = (change: Partial<Source>): void =>
    setSource((old) => ({ ...old, error: undefined, ...change, serial: old.serial + 1 }));

  const upload = uploadFrom(source);
  const wanted = `${source.serial} ${target.tag} ${target.treatAs}`;
  const settled = useDebounced(wanted);
  const query = useQuery({
    queryKey: ['import-preview', settled],
    queryFn: () => api<ImportPreview>('POST', '/import-previews', { ...target, upload }),
    enabled: upload !== null && settled === wanted,
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });

  return {
    source,
    upload,
    preview: upload ? query.data : undefined,
    reading: upload !== null && (settled !== wanted || query.isFetching),
    error: source.error ?? (upload && query.error),
    paste: (text) => update({ text, files: undefined, hostsFile: undefined }),
    choose: (hostsFile) => update({ hostsFile }),
    retry: () => update({}),
    async open(files) {
      try {
        update({
          files: { label: labelOf(files), upload: await uploadOf(files) },
          hostsFile: undefined,
        });
      } catch (error) {
        update({ error: error as Error });
      }
    },
  };
}
