// `npm start`: install and build where needed, then serve.
import { buildIfNeeded, installIfNeeded } from './setup.js';

installIfNeeded();
buildIfNeeded();

const { main } = await import('../dist/serve.js');
await main(process.argv.slice(2));
