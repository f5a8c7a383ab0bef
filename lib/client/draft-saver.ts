import * as z from 'zod';
import { draftSchema, savedDraftSchema, type Draft, type SavedDraft } from '@/lib/contract/draft';
import { ApiError, api } from './api';
import { randomKey } from './format';
import { mergeDrafts, type Clash } from './merge-drafts';
import { readFromTab, writeToTab } from './tab-storage';
import { typedSecrets } from './typed-secrets';

const PAUSE_MS = 400;
const RETRY_MS = 3_000;

export interface SaverState extends SavedDraft {
  /** `failed` is tried again by itself. `conflict`, and `held` over a secret, wait for the author. */
  status: 'saved' | 'saving' | 'failed' | 'conflict' | 'held';
  error?: ApiError;
  /** What was saved elsewhere, where it cannot be joined with what is typed here. */
  rival?: SavedDraft & { clashes: Clash[] };
  /** Edits that were saved elsewhere have been taken in. */
  merged?: boolean;
}

const backupSchema = savedDraftSchema.extend({ writer: z.string(), base: draftSchema });

/** Saves a draft as it is typed. Until a save succeeds, the text is also kept in this tab's storage. */
export class DraftSaver {
  private state: SaverState;
  /** The draft as it was at `state.version`. */
  private base: Draft;
  private readonly writer: string;
  private readonly listeners = new Set<() => void>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private sending = false;
  /** How many seeming secrets the author has said to save. */
  private secretsAllowed = 0;

  constructor(
    private readonly changeId: string,
    saved: SavedDraft,
  ) {
    const backup = readBackup(changeId);
    this.writer = backup?.writer ?? randomKey();
    this.base = backup?.base ?? saved.draft;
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

  /** Takes in what was saved elsewhere, if nothing typed here is waiting to be saved. */
  readonly catchUp = async (): Promise<void> => {
    const saved = await this.fetchSaved();
    if (this.state.status !== 'saved' || saved.version <= this.state.version) return;
    this.base = saved.draft;
    this.update({ ...saved, merged: true });
  };

  /** Settles the clashes that were shown. Edits that do not clash are kept from both sides. */
  readonly resolve = (prefer: 'mine' | 'theirs'): void => {
    if (this.state.rival) this.join(this.state.rival, prefer);
  };

  readonly saveAnyway = (): void => {
    this.secretsAllowed = typedSecrets(this.state.draft);
    this.saveAfter(0);
  };

  private fetchSaved(): Promise<SavedDraft> {
    return api<SavedDraft>('GET', `/changes/${this.changeId}/draft`);
  }

  private join({ version, draft: theirs }: SavedDraft, prefer?: 'mine' | 'theirs'): void {
    const sides = { base: this.base, mine: this.state.draft, theirs };
    const { draft, clashes } = mergeDrafts(sides, prefer ?? 'mine');
    if (clashes.length > 0 && !prefer) {
      const rival = { version, draft: theirs, clashes };
      return this.update({ status: 'conflict', error: undefined, rival });
    }
    this.base = theirs;
    this.update({
      draft,
      version,
      status: 'saving',
      error: undefined,
      rival: undefined,
      merged: true,
    });
    this.saveAfter(0);
  }

  private update(change: Partial<SaverState>): void {
    this.state = { ...this.state, ...change };
    const { draft, version, status } = this.state;
    const { writer, base } = this;
    writeBackup(this.changeId, status === 'saved' ? null : { draft, version, writer, base });
    for (const listener of this.listeners) listener();
  }

  private saveAfter(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.save(), milliseconds);
  }

  private async send({ draft, version }: SavedDraft): Promise<void> {
    try {
      const body = { draft, version, writer: this.writer };
      const reply = await api<{ version: number }>('PUT', `/changes/${this.changeId}/draft`, body);
      const typedSince = this.state.draft !== draft;
      this.base = draft;
      this.secretsAllowed = 0;
      this.update({ ...reply, status: typedSince ? 'saving' : 'saved', error: undefined });
      if (typedSince) this.saveAfter(PAUSE_MS);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 'version-conflict')) throw error;
      this.join(await this.fetchSaved());
    }
  }

  private async save(): Promise<void> {
    const { status } = this.state;
    if (this.sending || status === 'saved' || status === 'conflict') return;
    const allowed = Math.max(this.secretsAllowed, typedSecrets(this.base));
    if (typedSecrets(this.state.draft) > allowed)
      return this.update({ status: 'held', error: undefined });
    if (status === 'held') this.update({ status: 'saving' });
    this.sending = true;
    try {
      await this.send(this.state);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const isClosed = error.code === 'conflict';
      this.update({ status: isClosed ? 'conflict' : 'failed', error });
      // Once the editor has closed, the backup waits for the next one.
      if (!isClosed && this.listeners.size > 0) this.saveAfter(RETRY_MS);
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
