// Bundles the launcher behind `quorate serve`, its worker, and the commands that work on its database.
import { build } from 'esbuild';
import { SERVER_BUNDLES } from './server-bundles.js';

await build(SERVER_BUNDLES);
