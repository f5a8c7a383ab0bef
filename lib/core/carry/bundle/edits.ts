import {
  decodeFile,
  encodeFile,
  filesOfRun,
  inventoryChecksum,
  normalisePath,
  readInventory,
  Secrets,
  sha256Hex,
} from '../../inventory';
import {
  BUNDLE_FILE,
  editsSchema,
  InputError,
  type Edits,
  type InventorySource,
  type Piece,
  type Plan,
  type Rewind,
  type SourceFile,
  type StepEdit,
} from '../../model';
import { readJson, writeJson } from './json';
import { knownSecrets, literalBytes, piecesOf } from './pieces';

const byPath = (source: InventorySource): Map<string, SourceFile> =>
  new Map(filesOfRun(source).map((file) => [file.path, file]));

export const isSameFile = (left?: SourceFile, right?: SourceFile): boolean =>
  left?.text === right?.text && left?.encoding === right?.encoding;

function editBetween(
  id: string,
  [before, after]: [InventorySource, InventorySource],
  knownAtStart: ReturnType<typeof knownSecrets>,
  secrets: Secrets,
): StepEdit {
  const [old, next] = [byPath(before), byPath(after)];
  const known = new Map([...knownAtStart, ...knownSecrets('before', before, secrets)]);
  return {
    id,
    hostsFile: after.hostsFile,
    write: filesOfRun(after)
      .filter((file) => !isSameFile(old.get(file.path), file))
      .map((file) => ({
        path: file.path,
        pieces: piecesOf(old.get(file.path), file, known, secrets),
      })),
    remove: [...old.keys()].filter((path) => !next.has(path)),
  };
}

/** Files that a controller may hold in place of the plan's own. */
export interface OtherStart {
  source: InventorySource;
  holdsEdit: boolean;
}

function rewindsTo(
  start: InventorySource,
  others: readonly OtherStart[],
  secrets: Secrets,
): Rewind[] {
  const usable = others.filter(({ source }) => source.hostsFile === start.hostsFile);
  const byChecksum = new Map(usable.map((one) => [inventoryChecksum(one.source), one]));
  byChecksum.delete(inventoryChecksum(start));
  return [...byChecksum].map(([checksum, { source, holdsEdit }]) => ({
    ...editBetween('rewind', [source, start], new Map(), secrets),
    checksum,
    holdsEdit,
  }));
}

/**
 * `steps` holds the whole inventory after each inventory step, in the plan's order. A run can also
 * start from the last of those, as after a merge, and from `pushed`.
 */
export function describeEdits(
  start: InventorySource,
  steps: readonly { id: string; source: InventorySource }[],
  pushed?: OtherStart,
): Edits {
  const others = [
    ...steps.slice(-1).map(({ source }) => ({ source, holdsEdit: true })),
    ...(pushed ? [pushed] : []),
  ];
  const sources = [start, ...steps.map(({ source }) => source), ...(pushed ? [pushed.source] : [])];
  const secrets = new Secrets(sources.map(readInventory));
  const knownAtStart = knownSecrets('start', start, secrets);
  const files = filesOfRun(start).map((file) => ({
    path: file.path,
    sha256: secrets.mask(file.text) === file.text ? sha256Hex(encodeFile(file)) : null,
  }));
  return {
    formatVersion: 1,
    start: { hostsFile: start.hostsFile, files },
    steps: steps.map(({ id, source }, index) =>
      editBetween(id, [sources[index]!, source], knownAtStart, secrets),
    ),
    rewinds: rewindsTo(start, others, secrets),
  };
}

const piecesIn = ({ write }: StepEdit): Piece[] => write.flatMap(({ pieces }) => pieces);

export const holdsSecret = (edit: StepEdit): boolean =>
  piecesIn(edit).some((one) => 'secret' in one);

export const isWithheld = (edit: StepEdit): boolean =>
  piecesIn(edit).some((one) => 'withheld' in one);

export function withholdSecrets(edits: Edits): Edits {
  const withhold = (piece: Piece): Piece => ('secret' in piece ? { withheld: true } : piece);
  const without = <Edit extends StepEdit>(edit: Edit): Edit => ({
    ...edit,
    write: edit.write.map(({ path, pieces }) => ({ path, pieces: pieces.map(withhold) })),
  });
  return { ...edits, steps: edits.steps.map(without), rewinds: edits.rewinds?.map(without) };
}

/** The inventory after the step. The caller compares it with the step's checksum. */
export function applyEdit(
  edit: StepEdit,
  sources: Record<'start' | 'before', InventorySource>,
): InventorySource {
  const files = { start: byPath(sources.start), before: byPath(sources.before) };
  const encoded = new Map<SourceFile, Uint8Array>();
  const bytesOf = (piece: Piece): Uint8Array => {
    if ('withheld' in piece) throw new Error('An edit with a withheld secret cannot be applied.');
    if (!('from' in piece)) return literalBytes(piece);
    const file = files[piece.from].get(piece.path);
    if (!file) return new Uint8Array();
    if (!encoded.has(file)) encoded.set(file, encodeFile(file));
    return encoded.get(file)!.subarray(piece.offset, piece.offset + piece.length);
  };
  const after = new Map(sources.before.files.map((file) => [file.path, file]));
  for (const path of edit.remove) after.delete(path);
  for (const { path, pieces } of edit.write) {
    after.set(path, decodeFile({ path, bytes: Buffer.concat(pieces.map(bytesOf)) }));
  }
  return { hostsFile: edit.hostsFile, files: [...after.values()] };
}

export const writeEdits = (edits: Edits): string => writeJson(edits);

/** Refuses edits that belong to another plan, or that name a file outside the inventory. */
export function readEdits(text: string, plan: Plan): Edits {
  const file = BUNDLE_FILE.edits;
  const edits = readJson(file, text, editsSchema);
  const planned = plan.steps.filter(({ kind }) => kind === 'inventory').map(({ id }) => id);
  if (JSON.stringify(planned) !== JSON.stringify(edits.steps.map(({ id }) => id))) {
    throw new InputError({ file, cause: 'its edits are not those of this plan' });
  }
  const paths = [...edits.steps, ...(edits.rewinds ?? [])].flatMap((step) => [
    step.hostsFile,
    ...step.remove,
    ...step.write.map(({ path }) => path),
    ...piecesIn(step).flatMap((piece) => ('from' in piece ? [piece.path] : [])),
  ]);
  const isOurs = (path: string): boolean =>
    /^(?:(?:group|host)_vars\/.+|[^/]+)$/.test(path) ||
    (plan.controller?.extraVars ?? []).some((file) => file.path === path);
  const stray = [edits.start.hostsFile, ...paths].find(
    (path) => normalisePath(path) !== path || !isOurs(path),
  );
  if (stray !== undefined) {
    throw new InputError({ file, cause: `${JSON.stringify(stray)} is outside the inventory` });
  }
  return edits;
}

/** Ends a sentence about an inventory that is not the plan's own, and that it can start from. */
export const startingStateText = (holdsEdit: boolean): string =>
  holdsEdit
    ? 'already holds the edit of this plan'
    : 'differs from the planned one only in comments or layout';

export const asFoundBackup = ({ checksum }: Rewind): string => `as-found-${checksum.slice(7, 15)}`;

/** Offline, nothing but a person tells a merged pull request from a finished run. */
export const FIRST_RUN_QUESTION =
  'The files hold this plan’s edit, as they would after it had run. Has it never been run, from any machine?';

/** What both runners say of a controller that needs a rewind. */
export function rewindText(rewind: Rewind): string {
  const found = `The inventory ${startingStateText(rewind.holdsEdit)}`;
  return isWithheld(rewind)
    ? `${found}, and putting the planned files back takes a secret that this bundle lacks. Use one that includes secrets, or restore the files yourself.`
    : `${found}. The run starts by putting the planned files back, and keeps these in backups/${asFoundBackup(rewind)}.`;
}
