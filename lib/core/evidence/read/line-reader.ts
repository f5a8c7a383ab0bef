import type { Sighting } from '../../model/evidence';
import { END_OF_OUTPUT } from '../../model/expectation';
import { listed } from '../../text/words';
import { MARKS } from '../marks';
import { isRow, objectOfRow } from '../rows';
import { commandOn, goesOn, readCommand, type Asked } from './command-line';
import { YamlDocument, type JsonDocument } from './documents';
import { isTableLine, readEtcdTable } from './etcd-text';
import { cutShort, isErrorLine } from './faults';
import type { Harvest } from './harvest';
import { KubeList, scopeOf } from './kube-list';
import { adviceFor, nodeTableWidth, readLine, readNodeRow } from './text-lines';
import { YAML_START } from './yaml-scanner';

const CLOCK_SLACK_MS = 5 * 60_000;

/** What one command has printed so far. */
class Output {
  readonly rows = new KubeList();
  hasText = false;
  error: string | undefined;
  nodeTableWidth: number | undefined;

  constructor(
    readonly asked: Asked | undefined,
    readonly firstObservation: number,
  ) {}
}

/** Reads everything but JSON, a line at a time, and keeps track of which command printed it. */
export class LineReader {
  private output = new Output(undefined, 0);
  private yaml: YamlDocument | undefined;
  private table: string[] = [];
  private typed: string | undefined;
  private inScript = false;

  constructor(
    private readonly harvest: Harvest,
    private readonly receivedAt: string,
  ) {}

  get asked(): Asked | undefined {
    return this.output.asked;
  }

  /** A YAML document may hold JSON as a value. */
  get acceptsJson(): boolean {
    return this.yaml === undefined;
  }

  take(raw: string, number: number): void {
    if (this.yaml?.scanner.take(raw)) return;
    const line = raw.trim();
    if (isTableLine(line) && !this.yaml) return this.takeTableLine(line);
    this.endBlock();
    if (line === '' || this.takeMark(line) || this.takeCommand(line)) return;
    if (line === END_OF_OUTPUT || line.startsWith('No resources found')) return this.endOutput('0');

    this.output.hasText = true;
    if (YAML_START.test(line)) {
      this.yaml = new YamlDocument(this.asked, raw.search(/\S/));
      this.yaml.scanner.take(raw);
    } else if (isRow(line)) {
      const object = objectOfRow(line);
      if (!object) throw cutShort(undefined, 'a line of the collect script’s output is not whole');
      this.output.rows.add(object);
    } else this.takeText(line, number);
  }

  takeDocument(document: JsonDocument | YamlDocument): void {
    this.output.hasText = true;
    this.harvest.endOutput();
    for (const sighting of document.finish()) this.add(sighting);
    this.harvest.endOutput();
    const kinds = [...document.objects.passedOver];
    if (kinds.length > 0) {
      this.harvest.warn(
        `Quorate has no use for ${listed(kinds)} objects, and kept nothing of them.`,
      );
    }
  }

  endBlock(): void {
    const { yaml, table } = this;
    this.yaml = undefined;
    if (yaml) this.takeDocument(yaml);
    if (table.length === 0) return;
    this.table = [];
    this.harvest.endOutput();
    for (const sighting of readEtcdTable(table)) this.add(sighting);
    this.harvest.endOutput();
  }

  end(): void {
    this.endBlock();
    if (this.inScript) throw cutShort(undefined, `the line "${MARKS.end}" is missing`);
    this.endOutput(undefined);
  }

  private add(sighting: Sighting): void {
    const isUntold = 'cluster' in sighting && sighting.cluster === null;
    this.harvest.addRow(isUntold ? { ...sighting, cluster: this.asked?.etcd ?? null } : sighting);
  }

  private takeTableLine(line: string): void {
    this.output.hasText = true;
    this.table.push(line);
    const isClosing =
      line.startsWith('+') && this.table.slice(1, -1).some((one) => one.startsWith('+'));
    if (isClosing) this.endBlock();
  }

  private takeText(line: string, number: number): void {
    const { output, harvest } = this;
    const width = nodeTableWidth(line);
    if (width !== undefined || line.startsWith('PLAY RECAP')) {
      harvest.endOutput();
      output.nodeTableWidth = width;
      return;
    }
    const node = readNodeRow(line, output.nodeTableWidth);
    if (node) {
      const hasTop = output.nodeTableWidth !== undefined || output.asked?.kinds.includes('nodes');
      return this.add({
        kind: 'nodes',
        scope: hasTop ? scopeOf('nodes', output.asked) : 'some',
        items: [node],
      });
    }
    const sighting = readLine(line);
    const advice = adviceFor(line);
    if (sighting) this.add(sighting);
    else if (advice) harvest.warn(advice, number);
    else if (isErrorLine(line)) output.error ??= line.slice(0, 200);
  }

  private takeCommand(line: string): boolean {
    const command =
      this.typed === undefined ? commandOn(line) : `${this.typed} ${line.replace(/^> /, '')}`;
    if (command === undefined) return false;
    // A prompt after nothing at all shows that the command before it printed nothing.
    if (this.typed === undefined)
      this.endOutput(command === line || this.output.hasText ? undefined : '0');
    this.typed = goesOn(command) ? command.replace(/\\$/, '') : undefined;
    this.output = new Output(readCommand(command), this.harvest.observations.length);
    return true;
  }

  private takeMark(line: string): boolean {
    const mark = Object.values(MARKS).find((one) => line.startsWith(one));
    if (mark === undefined) return false;
    const rest = line.slice(mark.length).trim();
    this.endOutput(mark === MARKS.exit ? rest : undefined);
    if (mark === MARKS.command)
      this.output = new Output(readCommand(rest), this.harvest.observations.length);
    if (mark === MARKS.skipped) this.harvest.warn(`The collect script skipped ${rest}`);
    if (mark === MARKS.start) this.startScript(Date.parse(rest.split(' ')[0]!));
    else if (!this.inScript) throw cutShort(undefined, `the line "${MARKS.start}" is missing`);
    if (mark === MARKS.end) {
      this.inScript = false;
      this.harvest.at = this.receivedAt;
    }
    return true;
  }

  private startScript(time: number): void {
    if (this.inScript) throw cutShort(undefined, `the line "${MARKS.end}" is missing`);
    this.inScript = true;
    // Evidence dated ahead would outrank all that follows it, and never grow stale.
    if (time <= Date.parse(this.receivedAt) + CLOCK_SLACK_MS)
      this.harvest.at = new Date(time).toISOString();
    else
      this.harvest.warn(
        'The collect script’s time is unreadable or lies ahead, so it was not used. Check that host’s clock.',
      );
  }

  /** `status` is the command's exit status, where it is known. */
  private endOutput(status: string | undefined): void {
    const { harvest } = this;
    const { asked, rows, hasText, firstObservation, error } = this.output;
    const succeeded = status === '0' && error === undefined;
    const sawNothing = harvest.observations.length === firstObservation && rows.count === 0;
    if (succeeded && sawNothing && asked && (this.inScript || !hasText)) {
      rows.expect(asked.kinds);
      if (asked.kinds.includes('etcd-alarms') && !asked.narrowed) {
        harvest.add({ kind: 'etcd-alarms', cluster: asked.etcd, items: [] });
      }
    }
    for (const one of rows.sightings((kind) => (succeeded ? scopeOf(kind, asked) : 'some')))
      harvest.add(one);
    if (sawNothing && (error !== undefined || (status !== undefined && !succeeded))) {
      const command = this.inScript && asked ? `\`${asked.text}\`` : 'A command';
      harvest.warn(`${command} failed: ${error ?? `exit status ${status}`}`);
    }
    harvest.endOutput();
    this.output = new Output(undefined, harvest.observations.length);
  }
}
