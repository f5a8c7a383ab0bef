import { maskText } from '../../inventory';
import { EVIDENCE_KINDS, InputError, locate, type Observation, type Problem } from '../../model';
import { TextCleaner } from './clean-text';
import { JsonDocument } from './documents';
import { Harvest } from './harvest';
import { LineReader } from './line-reader';

export interface EvidenceSource {
  /** When the output was received or its file last written. The collect script's own time wins. */
  at: string;
  /** Names the source in messages. */
  file?: string;
}

export interface EvidenceInput extends EvidenceSource {
  content: string | Uint8Array;
}

export interface EvidenceRead {
  /** Empty only for an empty list of no known kind, of which a warning tells. */
  observations: Observation[];
  warnings: Problem[];
}

export interface EvidenceProgress {
  /** Of the input so far; characters, where it came as text. */
  bytes: number;
  /** Kubernetes objects read from JSON so far. */
  objects: number;
}

const JSON_START = /^\s*(\{\s*("|\}|$)|\[\s*(\{|$))/;
const LOOK_AHEAD = 256;
const LONGEST_LINE = 8 * 2 ** 20;

const WHAT_IS_READ = `Give the output of the script from \`quorate collect\`, or of \`${EVIDENCE_KINDS['etcd-members'].command}\`, \`${EVIDENCE_KINDS['etcd-health'].command}\` or \`${EVIDENCE_KINDS.nodes.command}\`.`;

const HOLDS_NUL =
  'The output holds a NUL character, so it is damaged, binary, or UTF-16 with no byte order mark. Save it again as UTF-8 text.';

/** JSON and YAML can write one as an escape. */
function holdsNul(value: unknown): boolean {
  if (typeof value === 'string') return value.includes('\0');
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsNul);
}

/** Reads output as it arrives, in chunks of any size. It holds one Kubernetes object at a time. */
export class EvidenceReader {
  private readonly cleaner = new TextCleaner();
  private readonly harvest: Harvest;
  private readonly lines: LineReader;
  private json: JsonDocument | undefined;
  private pending = '';
  private line = 1;
  private bytes = 0;
  private objects = 0;
  private isBlank = true;

  constructor(private readonly source: EvidenceSource) {
    const time = Date.parse(source.at);
    if (Number.isNaN(time))
      throw new InputError({ file: source.file, cause: `${source.at} is not a time.` });
    this.harvest = new Harvest(new Date(time).toISOString());
    this.lines = new LineReader(this.harvest);
  }

  /** Throws InputError as soon as the output is seen to be damaged. */
  push(chunk: string | Uint8Array): EvidenceProgress {
    this.bytes += chunk.length;
    this.locating(() => this.read(this.cleaner.push(chunk)));
    return { bytes: this.bytes, objects: this.objects + (this.json?.objects.count ?? 0) };
  }

  /** Throws InputError where the output is cut short, or nothing in it is recognised. */
  end(): EvidenceRead {
    this.locating(() => {
      this.read(this.cleaner.end());
      if (this.pending !== '') this.read('\n');
      const unclosed = this.json;
      // The message names the line on which it began.
      this.json = undefined;
      unclosed?.fail('the JSON stops before its last bracket');
      this.lines.end();
    });
    this.harvest.warnOfLocalEndpoints();
    const { file } = this.source;
    const { observations } = this.harvest;
    if (holdsNul(observations)) throw new InputError({ file, cause: HOLDS_NUL });
    const warnings = this.harvest.warnings.map((one) => ({
      ...one,
      file,
      cause: maskText(one.cause),
    }));
    if (observations.length > 0 || this.harvest.sawEmptyList) return { observations, warnings };
    const cause = this.isBlank
      ? 'There is no output here. If the command prints nothing, as `etcdctl alarm list` can, give it with its prompt and the next one.'
      : 'Nothing here is evidence that Quorate can use.';
    throw new InputError([...warnings, { file, cause: `${cause} ${WHAT_IS_READ}` }]);
  }

  private locating(action: () => void): void {
    try {
      action();
    } catch (error) {
      throw locate(error, {
        file: this.source.file,
        line: this.line + (this.json?.scanner.lines ?? 0),
      });
    }
  }

  private read(fresh: string): void {
    const nul = fresh.indexOf('\0');
    if (nul >= 0) {
      // Reading up to it finds its line.
      this.read(fresh.slice(0, nul));
      throw new InputError({ cause: HOLDS_NUL });
    }
    this.isBlank &&= fresh.trim() === '';
    const text = this.pending + fresh;
    this.pending = '';
    let position: number | undefined = 0;
    while (position !== undefined && position < text.length) {
      position = this.json
        ? this.readJson(this.json, text, position)
        : this.readLine(text, position);
    }
  }

  private readJson(json: JsonDocument, text: string, start: number): number | undefined {
    const end = json.take(text, start);
    if (end === undefined) return undefined;
    this.lines.takeDocument(json, this.line);
    this.objects += json.objects.count;
    this.line += json.scanner.lines;
    this.json = undefined;
    return end;
  }

  /** Answers where to go on, or undefined to wait for more. */
  private readLine(text: string, start: number): number | undefined {
    const end = text.indexOf('\n', start);
    const line = text.slice(start, end < 0 ? undefined : end);
    const canTell = end >= 0 || line.length >= LOOK_AHEAD;
    const opensJson = canTell && JSON_START.test(line.slice(0, LOOK_AHEAD));
    if (opensJson && (this.lines.acceptsJson || !line.startsWith(' '))) {
      this.lines.endBlock();
      this.json = new JsonDocument(this.lines.asked);
      return start + line.search(/\S/);
    }
    if (end < 0) {
      if (line.length > LONGEST_LINE)
        throw new InputError({ cause: `This is not a command’s output. ${WHAT_IS_READ}` });
      this.pending = line;
      return undefined;
    }
    this.lines.take(line, this.line);
    this.line++;
    return end + 1;
  }
}

/** Recognises etcdctl, kubectl, openssl and Ansible output, however many are pasted together. */
export function readEvidence({ content, ...source }: EvidenceInput): EvidenceRead {
  const reader = new EvidenceReader(source);
  reader.push(content);
  return reader.end();
}

export async function readEvidenceStream(
  chunks: AsyncIterable<string | Uint8Array>,
  source: EvidenceSource,
  onProgress?: (progress: EvidenceProgress) => void,
): Promise<EvidenceRead> {
  const reader = new EvidenceReader(source);
  for await (const chunk of chunks) {
    const progress = reader.push(chunk);
    onProgress?.(progress);
  }
  return reader.end();
}
