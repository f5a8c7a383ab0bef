import {
  decodeFile,
  encodeFile,
  filesOfRun,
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
  type SourceFile,
  type StepEdit,
} from '../../model';
import { readJson, writeJson } from './json';
import { knownSecrets, literalBytes, piecesOf } from './pieces';

const byPath = (source: InventorySource): Map<string, SourceFile> =>
  new Map(filesOfRun(source).map((file) => [file.path, file]));

export const isSameFile = (left?: SourceFile, right?: SourceFile): boolean =>
  left?.text === right?.text && left?.encoding === right?.encoding;

/** `steps` holds the whole inventory after each inventory step, in the plan's order. */
export function describeEdits(
  start: InventorySource,
  steps: readonly { id: string; source: InventorySource }[],
): Edits {
  const secrets = new Secrets([start, ...steps.map(({ source }) => source)].map(readInventory));
  const knownAtStart = knownSecrets('start', start, secrets);
  const files = filesOfRun(start).map((file) => ({
    path: file.path,
    sha256: secrets.mask(file.text) === file.text ? sha256Hex(encodeFile(file)) : null,
  }));
  const edits = steps.map(({ id, source }, index): StepEdit => {
    const before = steps[index - 1]?.source ?? start;
    const [old, next] = [byPath(before), byPath(source)];
    const known = new Map([...knownAtStart, ...knownSecrets('before', before, secrets)]);
    return {
      id,
      hostsFile: source.hostsFile,
      write: filesOfRun(source)
        .filter((file) => !isSameFile(old.get(file.path), file))
        .map((file) => ({
          path: file.path,
          pieces: piecesOf(old.get(file.path), file, known, secrets),
        })),
      remove: [...old.keys()].filter((path) => !next.has(path)),
    };
  });
  return { formatVersion: 1, start: { hostsFile: start.hostsFile, files }, steps: edits };
}

const piecesIn = ({ write }: StepEdit): Piece[] => write.flatMap(({ pieces }) => pieces);

export const holdsSecret = (edit: StepEdit): boolean =>
  piecesIn(edit).some((one) => 'secret' in one);

export const isWithheld = (edit: StepEdit): boolean =>
  piecesIn(edit).some((one) => 'withheld' in one);

export function withholdSecrets(edits: Edits): Edits {
  const withhold = (piece: Piece): Piece => ('secret' in piece ? { withheld: true } : piece);
  const steps = edits.steps.map((step) => ({
    ...step,
    write: step.write.map(({ path, pieces }) => ({ path, pieces: pieces.map(withhold) })),
  }));
  return { ...edits, steps };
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
  const paths = edits.steps.flatMap((step) => [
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
