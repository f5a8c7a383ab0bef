// Run it with `npm run docs:plan-format`.
import { writeFileSync } from 'node:fs';
import { planFormatFiles } from './plan-format/reference';

for (const [path, text] of await planFormatFiles()) writeFileSync(path, text);
