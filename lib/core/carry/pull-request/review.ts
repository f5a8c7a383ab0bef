import type { Plan, Problem } from '../../model';

/** What a pull request does to one cluster. */
export interface ClusterReview {
  /** The hosts file's path in the repository. */
  name: string;
  /** Absent where none can be made; `problems` or `remarks` then say why. */
  plan?: Plan;
  /** With paths from the top of the repository. */
  problems: Problem[];
  remarks: string[];
  /** The repository's path of a file that a finding names. */
  pathOf(file: string): string;
}
