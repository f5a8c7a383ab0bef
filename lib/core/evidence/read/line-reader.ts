import { END_OF_OUTPUT, InputError, listed, type Sighting } from '../../model';
import { MARKS } from '../marks';
import { isRow, objectOfRow } from '../rows';
import { commandOn, goesOn, readCommand, type Asked } from './command-line';
import { CommandOutput, type Ending } from './command-output';
import { YamlDocument, type JsonDocument } from './documents';
import { isTableLine, readEtcdTable } from './etcd-text';
import { cutShort, isChatter, isErrorLine } from './faults';
import type { Harvest } from './harvest';
import { scopeOf } from './kube-list';
import { ScriptFrame } from './script-frame';
import { adviceFor, nodeTableWidth, readLine, readNodeRow } from './text-lines';
import { YAML_START } from './yaml-scanner';

/** A command that is continued is read again at each of its lines. */
const LONGEST_COMMAND = 20_000;

/** Reads everything but JSON, a line at a time, and keeps track of which command printed it. */
export class LineReader {
  private readonly script: ScriptFrame;
  private output: CommandOutput;
  private yaml: YamlDocument | undefined;
  private table: string[] = [];
  /** The line on which the YAML document or the table began. */
  private blockLine = 1;
  private typed: string | undefined;

  constructor(private readonly harvest: Harvest) {
    this.script = new ScriptFrame(harvest);
    this.output = new CommandOutput(harvest);
  }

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
    if (isTableLine(line)) return this.takeTableLine(line, number);
    // Some terminals and chat programs put an empty line after every line.
    if (line === '' && this.table.length > 0) return;
    this.endBlock();
    if (line === '' || this.takeMark(line) || this.takeCommand(line)) return;
    if (line === END_OF_OUTPUT) return this.endOutput('prompt');
    if (line.startsWith('No resources found')) return this.endOutput('none-found');

    if (YAML_START.test(line)) {
      this.blockLine = number;
      this.yaml = new YamlDocument(this.asked, raw.search(/\S/));
      this.yaml.scanner.take(raw);
    } else if (isRow(line)) {
      const object = objectOfRow(line);
      if (!object) throw cutShort(undefined, 'a line of the collect script’s output is not whole');
      this.output.rows.add(object);
    } else this.takeText(line, number);
  }

  takeDocument(document: JsonDocument | YamlDocument, line: number): void {
    const sightings = document.finish();
    if (document.isLog) return;
    const kinds = [...document.objects.passedOver];
    if (kinds.length > 0) {
      const cause = `Quorate has no use for ${listed(kinds)} objects, and kept nothing of them.`;
      this.harvest.warn(cause, line);
      this.output.isAdvised = true;
    } else if (sightings.length === 0 && document.isList) this.harvest.noteEmptyList(line);
    else if (sightings.length === 0) this.output.noteUnknown(line);
    this.addWhole(sightings);
    // A command prints one List, so a second is from a command whose prompt was not recognised.
    if (document.isList && !this.script.isOpen) this.endOutput(undefined);
  }

  endBlock(): void {
    const { yaml, table, blockLine } = this;
    this.yaml = undefined;
    if (yaml) this.takeDocument(yaml, blockLine);
    if (table.length === 0) return;
    this.table = [];
    const sightings = readEtcdTable(table);
    if (sightings.length === 0) this.output.noteUnknown(blockLine);
    this.addWhole(sightings);
  }

  end(): void {
    this.endBlock();
    this.script.mustBeClosed();
    this.endOutput(undefined);
  }

  private add(sighting: Sighting): void {
    // `alarm disarm` prints the alarms that it has just cleared.
    if (sighting.kind === 'etcd-alarms' && this.asked?.text.includes('disarm')) return;
    const isUntold = 'cluster' in sighting && sighting.cluster === null;
    this.harvest.addRow(isUntold ? { ...sighting, cluster: this.asked?.etcd ?? null } : sighting);
  }

  private addWhole(sightings: readonly Sighting[]): void {
    this.harvest.endOutput();
    for (const sighting of sightings) this.add(sighting);
    this.harvest.endOutput();
  }

  private takeTableLine(line: string, number: number): void {
    if (this.table.length === 0) {
      this.endBlock();
      this.blockLine = number;
    }
    this.table.push(line);
    const isClosing =
      line.startsWith('+') && this.table.slice(1, -1).some((one) => one.startsWith('+'));
    if (isClosing) this.endBlock();
  }

  private takeText(line: string, number: number): void {
    const { output, harvest } = this;
    const width = nodeTableWidth(line);
    if (width !== undefined || line.includes('PLAY RECAP')) {
      harvest.endOutput();
      output.nodeTableWidth = width;
      return;
    }
    const node = readNodeRow(line, output.nodeTableWidth);
    if (node) {
      const hasTop = output.nodeTableWidth !== undefined || output.asked?.kinds.includes('nodes');
      const scope = hasTop ? scopeOf('nodes', output.asked) : 'some';
      return this.add({ kind: 'nodes', scope, items: [node] });
    }
    const sighting = readLine(line);
    if (sighting) return this.add(sighting);
    const advice = adviceFor(line);
    if (advice) {
      harvest.warn(advice, number);
      output.isAdvised = true;
    } else if (isErrorLine(line)) output.noteError(line);
    else if (!isChatter(line)) output.noteUnknown(number);
  }

  private takeCommand(line: string): boolean {
    const command =
      this.typed === undefined ? commandOn(line) : `${this.typed} ${line.replace(/^> /, '')}`;
    if (command === undefined) return false;
    if (this.typed !== undefined && command.length > LONGEST_COMMAND) {
      const limit = LONGEST_COMMAND.toLocaleString('en');
      throw new InputError({ cause: `a command goes on past the limit of ${limit} characters` });
    }
    if (this.typed === undefined) this.endOutput(command === line ? undefined : 'prompt');
    this.typed = goesOn(command) ? command.replace(/\\$/, '') : undefined;
    this.output = new CommandOutput(this.harvest, readCommand(command));
    return true;
  }

  private takeMark(line: string): boolean {
    const mark = Object.values(MARKS).find((one) => line.startsWith(one));
    if (mark === undefined) return false;
    const rest = line.slice(mark.length).trim();
    this.endOutput(mark === MARKS.exit ? parseInt(rest) : undefined);
    this.script.take(mark, rest);
    if (mark === MARKS.command) this.output = new CommandOutput(this.harvest, readCommand(rest));
    return true;
  }

  private endOutput(ending: Ending): void {
    this.output.end(ending, this.script.isOpen);
    this.output = new CommandOutput(this.harvest);
  }
}
