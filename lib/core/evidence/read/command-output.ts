import type { Observation } from '../../model';
import type { Asked } from './command-line';
import {
  asksForHealth,
  failedLook,
  isFailedLook,
  isNoAnswerFromEtcd,
  showsTrouble,
  SOME_ARE_UNHEALTHY,
} from './failed-look';
import type { Harvest } from './harvest';
import { KubeList, scopeOf } from './kube-list';

/**
 * `prompt`: the next prompt follows. `none-found`: kubectl said that there is nothing. A number is
 * the exit status. Undefined where nothing shows that the command has ended.
 */
export type Ending = number | 'prompt' | 'none-found' | undefined;

/** What one command has printed so far. */
export class CommandOutput {
  readonly rows = new KubeList();
  nodeTableWidth: number | undefined;
  /** It is of a kind that was turned down with advice, so its other lines need no word. */
  isAdvised = false;
  private error: string | undefined;
  private saidUnhealthy = false;
  private unknownFrom: number | undefined;
  private readonly firstObservation: number;

  constructor(
    private readonly harvest: Harvest,
    readonly asked?: Asked,
  ) {
    this.firstObservation = harvest.observations.length;
  }

  noteUnknown(line: number): void {
    this.unknownFrom ??= line;
  }

  noteError(line: string): void {
    this.error ??= line.slice(0, 200);
    this.saidUnhealthy ||= line === SOME_ARE_UNHEALTHY;
    if (!isNoAnswerFromEtcd(line, this.asked)) return;
    // Rows that follow are of another try.
    this.harvest.endOutput();
    this.harvest.add(failedLook(line, this.asked));
  }

  end(ending: Ending, inScript: boolean): void {
    const { harvest, asked, rows } = this;
    const failed = this.error !== undefined || (typeof ending === 'number' && ending !== 0);
    const seen = harvest.observations.slice(this.firstObservation);
    const sawNothing = seen.length + rows.count === 0;
    const isWhole = ending !== undefined && !failed && this.unknownFrom === undefined;
    if (sawNothing && isWhole && !this.isAdvised) this.takeSilence(ending);
    for (const one of rows.sightings((kind) => (isWhole ? scopeOf(kind, asked) : 'some'))) {
      harvest.add(one);
    }

    const error = this.error ?? `exit status ${ending}`;
    if (failed && this.isUnexplained(ending, seen)) {
      harvest.add(failedLook(this.saidUnhealthy ? SOME_ARE_UNHEALTHY : error, asked));
    }
    // etcdctl exits 1 over a dead member, which is an answer and no failure.
    if (failed && seen.every(isFailedLook)) {
      const command = inScript && asked ? `\`${asked.text}\`` : 'A command';
      harvest.warn(`${command} failed: ${error}`);
    }
    // A play's log and a certificate's text are mostly lines of no use.
    const isWordy = seen.some(({ kind }) => kind === 'recap' || kind.startsWith('certificate'));
    if (this.unknownFrom !== undefined && !failed && !isWordy && !this.isAdvised) {
      harvest.warn(
        'Some of this output was not recognised, and nothing was kept of it. The script from `quorate collect` gathers all that Quorate reads.',
        this.unknownFrom,
      );
    }
    harvest.endOutput();
  }

  /** A look at health failed, and no row says why. */
  private isUnexplained(ending: Ending, seen: readonly Observation[]): boolean {
    if (seen.some(showsTrouble)) return false;
    // An error beside sound rows, such as sudo's about the host's name, is not etcdctl's.
    const isEtcdctls = seen.length === 0 || (typeof ending === 'number' && ending !== 0);
    return this.saidUnhealthy || (asksForHealth(this.asked) && isEtcdctls);
  }

  private takeSilence(ending: NonNullable<Ending>): void {
    const { harvest, asked } = this;
    if (asked?.kinds.includes('etcd-alarms')) {
      if (!asked.narrowed) harvest.add({ kind: 'etcd-alarms', cluster: asked.etcd, items: [] });
      return;
    }
    // At a prompt kubectl always prints something, so there the output was left out of the paste.
    if (ending === 'prompt') return;
    if (asked?.kinds.length) this.rows.expect(asked.kinds);
    else if (ending === 'none-found') harvest.noteEmptyList();
  }
}
