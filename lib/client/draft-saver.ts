import { z } from 'zod';
import { savedDraftSchema, type Draft, type SavedDraft } from '@/lib/contract/draft';
import { ApiError, api } from './api';
import { randomKey } from './format';
import { readFromTab, writeToTab } from './tab-storage';

const PAUSE_MS = 400;
const RETRY_MS = 3_000;

export interface SaverState extends SavedDraft {
  /** `failed` is tried again by itself. `conflict` waits for the author to choose. */
  status: 'saved' | 'saving' | 'failed' | 'conflict';
  error?: ApiError;
}

const backupSchema = savedDraftSchema.extend({ writer: z.string() });

/** Saves a draft as it is typed. Until a save succeeds, the text is also kept in this tab's storage. */
export class DraftSaver {
  private state: SaverState;
  private readonly writer: string;
  private readonly listeners = new Set<() => void>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private sending = false;

  constructor(
    private readonly changeId: string,
    saved: SavedDraft,
  ) {
    const backup = readBackup(changeId);
    this.writer = backup?.writer ?? randomKey();
    this.state = backup
      ? { draft: backup.draft, version: backup.version, status: 'saving' }
      : { ...saved, status: 'saved' };
  }

  readonly snapshot = (): SaverState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    if (this.state.status === 'saving') this.saveAfter(0);
    return () => {
      this.listeners.delete(listener);
    };
  };

  readonly edit = (change: Partial<Draft> | ((draft: Draft) => Partial<Draft>)): void => {
    const { draft, status } = this.state;
    const edited = { ...draft, ...(typeof change === 'function' ? change(draft) : change) };
    this.update({ draft: edited, status: status === 'saved' ? 'saving' : status });
    this.saveAfter(PAUSE_MS);
  };

  /** Ends a conflict, in favour of what is typed here or of what was saved elsewhere. */
  async resolve(keep: 'mine' | 'theirs'): Promise<void> {
    const saved = await api<SavedDraft>('GET', `/changes/${this.changeId}/draft`);
    if (keep === 'theirs') return this.update({ ...saved, status: 'saved', error: undefined });
    this.update({ version: saved.version, status: 'saving', error: undefined });
    this.saveAfter(0);
  }

  private update(change: Partial<SaverState>): void {
    this.state = { ...this.state, ...change };
    const { draft, version, status } = this.state;
    writeBackup(this.changeId, status === 'saved' ? null : { draft, version, writer: this.writer });
    for (const listener of this.listeners) listener();
  }

  private saveAfter(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.save(), milliseconds);
  }

  private async save(): Promise<void> {
    const { draft, version, status } = this.state;
    if (this.sending || status === 'saved' || status === 'conflict') return;
    this.sending = true;
    try {
      const body = { draft, version, writer: this.writer };
      const reply = await api<{ version: number }>('PUT', `/changes/${this.changeId}/draft`, body);
      const typedSince = this.state.draft !== draft;
      this.update({ ...reply, status: typedSince ? 'saving' : 'saved', error: undefined });
      if (typedSince) this.saveAfter(PAUSE_MS);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const conflict = error.code === 'version-conflict' || error.code === 'conflict';
      this.update({ status: conflict ? 'conflict' : 'failed', error });
      // Once the editor has closed, the backup waits for the next one.
      if (!conflict && this.listeners.size > 0) this.saveAfter(RETRY_MS);
    } finally {
      this.sending = false;
    }
  }
}

type Backup = z.infer<typeof backupSchema>;

export function readBackup(changeId: string): Backup | undefined {
  return readFromTab(`draft-${changeId}`, backupSchema);
}

export function writeBackup(changeId: string, backup: Backup | null): void {
  writeToTab(`draft-${changeId}`, backup);
}
