// `npm start`: install and build where needed, then serve.
import { buildIfNeeded, installIfNeeded } from './setup.js';

/** npm cannot pass on `kill -9`, and a server left behind would keep the port from the next start. */
function stopWithNpm() {
  const npm = process.ppid;
  setInterval(() => {
    if (process.ppid !== npm) process.kill(process.pid, 'SIGTERM');
  }, 200).unref();
}

if (process.env.npm_lifecycle_event === 'start') stopWithNpm();
installIfNeeded();
buildIfNeeded();

const { main } = await import('../dist/serve.js');
await main(process.argv.slice(2));
