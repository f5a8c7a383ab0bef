import type { KeyObject } from 'node:crypto';
import { InputError } from '@/lib/core/model';
import { readBundle, type CheckedBundle } from '../bundle/load';
import { Stop } from '../stop';
import { Dashboard, parseAddress } from './dashboard';

const CHANGE_PATH = /^(.*?)(?:\/api\/v1)?\/changes\/([\w-]+)(?:\/.*)?$/;
const REVISION = /\/revisions\/(\w+)/;
const DOWNLOAD_SECONDS = 300;

/** A change in the dashboard, from the address of any of its pages or routes. */
export class RemoteChange {
  readonly id: string;
  readonly dashboard: Dashboard;
  private readonly revision: string | undefined;

  constructor(address: string, { tokenFile }: { tokenFile?: string }) {
    const url = parseAddress(address);
    const [, prefix, id] = CHANGE_PATH.exec(url.pathname) ?? [];
    if (id === undefined) {
      const cause = `This is not a change’s address, such as ${url.origin}/changes/ID.`;
      throw new InputError({ cause });
    }
    this.id = id;
    this.revision =
      REVISION.exec(url.pathname)?.[1] ?? url.searchParams.get('revision') ?? undefined;
    this.dashboard = new Dashboard(url.origin + prefix, tokenFile);
  }

  get path(): string {
    return `/changes/${this.id}`;
  }

  /** The same file as crosses an air gap. Here the dashboard's start gate judges the approval. */
  async bundle(
    { includeSecrets }: { includeSecrets?: boolean },
    siteKey: KeyObject | undefined,
  ): Promise<CheckedBundle> {
    const query = new URLSearchParams({ unapproved: 'allow' });
    if (includeSecrets) query.set('secrets', 'include');
    if (this.revision) query.set('revision', this.revision);
    const bytes = await this.dashboard.bytes('GET', `${this.path}/bundle?${query}`, {
      timeoutSeconds: DOWNLOAD_SECONDS,
    });
    const bundle = readBundle({ path: this.dashboard.address + this.path, bytes }, siteKey);
    const signedFor = bundle.manifest.approval?.changeId ?? this.id;
    if (signedFor !== this.id) throw new Stop('The dashboard sent another change’s plan.');
    return bundle;
  }
}
