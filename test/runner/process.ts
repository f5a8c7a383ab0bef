import { once } from 'node:events';
import { until } from './files';

const ANSWERS = ['go', 'done', 'yes', 'skip'];

/** The first answer that goes on, as an operator with nothing to object would give. */
export const agree = (question) => ANSWERS.find((word) => question.includes(`Type ${word} or`));

/**
 * Watches a runner that was spawned with pipes, as the leader of a process group.
 * `answer` gives the reply to each question; with none, standard input ends.
 */
export function watch(child, answer = agree) {
  const seen = { output: '', questions: [] as string[], status: undefined };
  child.stdin.on('error', () => {});
  child.stderr.on('data', (chunk) => (seen.output += chunk));
  let rest = '';
  child.stdout.setEncoding('utf8').on('data', async (chunk) => {
    seen.output += chunk;
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    for (const question of lines.filter((line) => line.startsWith('? '))) {
      seen.questions.push(question);
      const reply = await answer(question);
      if (reply === undefined) child.stdin.end();
      else child.stdin.write(`${reply}\n`);
    }
  });
  const ended = once(child, 'close').then(([code, signal]) =>
    Object.assign(seen, { status: code ?? signal }),
  );
  return {
    child,
    ended,
    /** Fails, with the output, if the runner ends first. */
    until: (condition) =>
      until(async () => {
        if (await condition(seen)) return true;
        if (seen.status !== undefined) throw new Error(`The runner ended:\n${seen.output}`);
      }),
    /** As a power cut would: the runner, and all that it started. */
    kill() {
      if (seen.status === undefined) process.kill(-child.pid, 'SIGKILL');
      return ended;
    },
  };
}
