import type { RuleDescription } from './rule';

const INTRODUCTION = `# Rules

Every rule reports on every plan: passed, finding, or not applicable. Rules judge what the steps
would do, so they treat generated, edited and pasted steps alike. A rule that crashes blocks the plan.

- **block** cannot be waived.
- **acknowledge** needs the reviewer's written reason.
- **note** is for information.

Each rule shows the highest severity that it uses. Upstream paths are in the Kubespray checkout.
This page is generated from \`lib/core/rules\` by \`npm run docs:rules\`.`;

function section({ id, title, severity, firesWhen, why, fix, upstream }: RuleDescription): string {
  const paths = upstream?.map((path) => `\`${path}\``).join(', ');
  return [
    `## ${id}`,
    '',
    `${title}. Severity: **${severity}**.`,
    '',
    `- **Fires when:** ${firesWhen}`,
    `- **Why:** ${why}`,
    `- **Fix:** ${fix}`,
    ...(paths ? [`- **Upstream:** ${paths}`] : []),
  ].join('\n');
}

export function rulesMarkdown(rules: readonly RuleDescription[]): string {
  const index = rules.map(({ id, title }) => `- [\`${id}\`](#${id}): ${title}`).join('\n');
  return `${[INTRODUCTION, index, ...rules.map(section)].join('\n\n')}\n`;
}
