import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import type { RunLog } from '@/lib/contract/runs';
import { cleanText } from '@/lib/core/evidence';
import type { Secrets } from '@/lib/core/inventory';
import type { RunEvent, RunReport } from '@/lib/core/model';
import { loadChange } from '../changes/store';
import { db, type Transaction } from '../db/client';
import { seal, unseal } from '../encryption';
import { found, revisionNumber } from '../errors';

const KEPT_AT_EACH_END = 250_000;
const CHUNKS_A_PAGE = 100;
const KEY_OPENER = '-----BEGIN PRIVATE KEY-----\n';
/** Ends a stored chunk that stops inside a private key, so that the next one is masked too. */
const KEY_GOES_ON = '\u0001';

/** Masked first: a cut could part a secret from its name. */
function storableOutput(text: string, secrets: Secrets): string {
  const masked = secrets.mask(cleanText(text));
  if (masked.length <= 2 * KEPT_AT_EACH_END) return masked;
  const cut = masked.length - 2 * KEPT_AT_EACH_END;
  return `${masked.slice(0, KEPT_AT_EACH_END)}\n[${cut} characters left out]\n${masked.slice(-KEPT_AT_EACH_END)}`;
}

/** A verdict is reached on the whole output, and quotes it. */
export function storableEvent(event: RunEvent, secrets: Secrets): RunEvent {
  if (event.type !== 'step-finished') return event;
  const { result } = event.verdict;
  const mask = (text: string): string => (secrets.areIn(text) ? secrets.mask(text) : text);
  const differences = result.differences.map((one) => ({
    ...one,
    subject: mask(one.subject),
    found: mask(one.found),
  }));
  const verdict = {
    ...event.verdict,
    result: { ...result, summary: mask(result.summary), differences },
  };
  return { ...event, verdict };
}

const readOutput = (sealed: Uint8Array | null): string =>
  sealed ? unseal(sealed, z.string()) : '';

function storableLog(text: string, isInKey: boolean, secrets: Secrets): string {
  const whole = (isInKey ? KEY_OPENER : '') + text;
  const opened = [...whole.matchAll(/-----BEGIN [A-Z ]*PRIVATE KEY/g)].at(-1)?.index;
  const staysInKey = opened !== undefined && !whole.includes('-----END', opened);
  const masked = storableOutput(whole, secrets);
  return (
    (isInKey ? masked.slice(masked.indexOf('\n') + 1) : masked) + (staysInKey ? KEY_GOES_ON : '')
  );
}

/** The step whose log is the run's newest event, and stops inside a private key. */
async function stepInKey(tx: Transaction, runId: string): Promise<string | null> {
  const last = await tx.runEvent.findFirst({
    where: { runId },
    orderBy: { sequence: 'desc' },
    select: { type: true, stepId: true, output: true },
  });
  return last?.type === 'log' && readOutput(last.output).endsWith(KEY_GOES_ON) ? last.stepId : null;
}

/** What these reports printed, by their ids, as it is stored. Other requests are served meanwhile. */
export async function sealOutputs(
  tx: Transaction,
  runId: string | undefined,
  reports: readonly RunReport[],
  secrets: Secrets,
): Promise<Map<string, string>> {
  const sealed = new Map<string, string>();
  let inKey = runId && reports[0]?.type === 'log' ? await stepInKey(tx, runId) : null;
  for (const report of reports) {
    let text = '';
    if (report.type === 'log') text = storableLog(report.text, inKey === report.step, secrets);
    if (report.type === 'step-finished') text = storableOutput(report.output, secrets);
    inKey = report.type === 'log' && text.endsWith(KEY_GOES_ON) ? report.step : null;
    if (text) sealed.set(report.id, Buffer.from(seal(text)).toString('base64'));
    await setImmediate();
  }
  return sealed;
}

/** A page of the chunks after `after`: the first, or with `tail` the last. */
export async function getLog(
  changeId: string,
  query: { after: number; step?: string; tail: boolean },
): Promise<RunLog> {
  await loadChange(changeId);
  const rows = await db().runEvent.findMany({
    where: { run: { changeId }, type: 'log', stepId: query.step, sequence: { gt: query.after } },
    orderBy: { sequence: query.tail ? 'desc' : 'asc' },
    take: CHUNKS_A_PAGE,
    select: { sequence: true, stepId: true, output: true },
  });
  const chunks = rows.map(({ sequence, stepId, output }) => ({
    sequence,
    step: stepId ?? '',
    text: readOutput(output).replace(KEY_GOES_ON, ''),
  }));
  return { chunks: query.tail ? chunks.reverse() : chunks };
}

export async function getOutput(
  changeId: string,
  sequence: string,
  tx: Transaction = db(),
): Promise<{ text: string }> {
  const row = await tx.runEvent.findFirst({
    where: { run: { changeId }, sequence: revisionNumber(sequence), type: 'step-finished' },
    select: { output: true },
  });
  return { text: readOutput(found(row, 'output').output) };
}

export async function allOutputs(runId: string): Promise<Map<number, string>> {
  const rows = await db().runEvent.findMany({
    where: { runId, type: 'step-finished' },
    select: { sequence: true, output: true },
  });
  return new Map(rows.map(({ sequence, output }) => [sequence, readOutput(output)]));
}
