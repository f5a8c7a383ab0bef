// GitHub Actions' workflow commands, which show a finding at its line of the pull request.
import type { Problem, Severity } from '../../model';
import type { ClusterReview } from './review';

const LEVEL: Record<Severity, string> = { block: 'error', acknowledge: 'warning', note: 'notice' };

const encoded = (text: string, special: RegExp): string =>
  text.replace(special, encodeURIComponent);

function annotation(level: string, title: string, { file, line, cause }: Problem): string {
  const properties = Object.entries({ file, line, title }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encoded(String(value), /[%\r\n:,]/g)}`,
  );
  return `::${level} ${properties.join(',')}::${encoded(cause, /[%\r\n]/g)}`;
}

function annotationsOf({ name, plan, problems, remarks, pathOf }: ClusterReview): string[] {
  const findings = (plan?.findings ?? []).map(({ severity, rule, message, fix, at }) =>
    annotation(LEVEL[severity], rule, {
      file: at ? pathOf(at.file) : name,
      line: at?.line ?? 1,
      cause: `${message}\nFix: ${fix}`,
    }),
  );
  return [
    ...problems.map((problem) => annotation('error', 'Quorate', { file: name, ...problem })),
    ...findings,
    ...remarks.map((cause) => annotation('notice', 'Quorate', { file: name, cause })),
  ];
}

/** One line each. */
export function annotations(reviews: readonly ClusterReview[]): string[] {
  return reviews.flatMap(annotationsOf);
}
