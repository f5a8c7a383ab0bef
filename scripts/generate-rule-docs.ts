// Writes docs/rules.md from the rules' own source. Run it with `npm run docs:rules`.
import { writeFileSync } from 'node:fs';
import { RULE_CATALOGUE } from '@/lib/core/rules';
import { rulesMarkdown } from '@/lib/core/rules/docs';

writeFileSync(new URL('../docs/rules.md', import.meta.url), rulesMarkdown(RULE_CATALOGUE));
