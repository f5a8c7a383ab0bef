import { Secrets, sha256Hex } from '../inventory';
import type { Finding, Judgement, RuleOutcome, RunView, Severity, Verdict } from '../model';
import { installsNothing, judgedViews } from './judged-views';
import { withoutKnockOns } from './knock-on';
import type { PlanContext, Report, Rule, RuleResult } from './rule';

const SEVERITY_ORDER: readonly Severity[] = ['block', 'acknowledge', 'note'];

/** The same fault reads a little differently in each inventory of a plan; it is told once. */
function checkInventories(
  rule: Rule,
  views: readonly RunView[],
  context: PlanContext,
): RuleResult[] {
  const told = new Set<string>();
  const isOnlyNoted = rule.isAboutInstalling && installsNothing(context.trace);
  const causeOf = ({ severity, fix }: Report): string => `${severity} ${fix}`;
  return views.flatMap((view): RuleResult[] => {
    const result = rule.checkInventory?.(view, context.cluster.release, context.cluster.view);
    if (!Array.isArray(result)) return result ? [result] : [];
    const fresh = result.filter((report) => !told.has(causeOf(report)));
    for (const report of fresh) told.add(causeOf(report));
    return [isOnlyNoted ? fresh.map((report) => ({ ...report, severity: 'note' })) : fresh];
  });
}

function check(rule: Rule, views: readonly RunView[], context: PlanContext): RuleResult {
  try {
    const results = [
      ...checkInventories(rule, views, context),
      ...(rule.checkPlan ? [rule.checkPlan(context)] : []),
    ];
    const applied = results.filter((result) => result !== 'not-applicable');
    return applied.length === 0 ? 'not-applicable' : applied.flat();
  } catch (error) {
    // A safety rule that could not run has not passed.
    const message = `This rule could not be checked: ${error instanceof Error ? error.message : String(error)}`;
    return [{ severity: 'block', message, fix: 'This is a fault in Quorate. Please report it.' }];
  }
}

function toFinding(rule: string, report: Report, secrets: Secrets): Finding {
  const [message, fix] = [secrets.mask(report.message), secrets.mask(report.fix)];
  const id = `${rule}:${sha256Hex(`${report.severity} ${message}`).slice(0, 12)}`;
  return { id, rule, ...report, message, fix };
}

export function verdictOf(findings: readonly Finding[]): Verdict {
  const has = (severity: Severity): boolean => findings.some((one) => one.severity === severity);
  if (has('block')) return 'blocked';
  return has('acknowledge') ? 'needs-acknowledgement' : 'ready';
}

export function judge(rules: readonly Rule[], context: PlanContext): Judgement {
  const views = judgedViews(context.trace);
  const secrets = new Secrets([context.cluster.inventory, context.trace.end.cluster.inventory]);
  const outcomes: RuleOutcome[] = [];
  const byId = new Map<string, Finding>();
  for (const rule of rules) {
    const result = check(rule, views, context);
    if (result === 'not-applicable') {
      outcomes.push({ rule: rule.id, outcome: result });
      continue;
    }
    outcomes.push({ rule: rule.id, outcome: result.length > 0 ? 'finding' : 'passed' });
    for (const finding of result.map((report) => toFinding(rule.id, report, secrets)))
      byId.set(finding.id, finding);
  }
  const rank = ({ severity }: Finding): number => SEVERITY_ORDER.indexOf(severity);
  const findings = withoutKnockOns([...byId.values()], context).sort((a, b) => rank(a) - rank(b));
  // A rule whose findings were all left out has not passed.
  const standing = outcomes.map(({ rule, outcome }): RuleOutcome => {
    const isMoot = outcome === 'finding' && !findings.some((finding) => finding.rule === rule);
    return { rule, outcome: isMoot ? 'not-applicable' : outcome };
  });
  return { verdict: verdictOf(findings), findings, rules: standing };
}
