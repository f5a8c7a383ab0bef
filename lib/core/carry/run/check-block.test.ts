import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { blockOutput } from '@/test/check-blocks';
import { passingOutput } from '@/test/run-output';
import { runOf } from '@/test/runs';
import { markedPart, markedScript } from '../judge/marks';
import { checkBlock } from './check-block';
import { judgeFinish } from './judge';
import { findStep } from './steps';

const REPLACE = [{ replace: { host: 'cp1', with: 'cp4', vars: { ip: '192.0.2.14' } } }];
const blockOf = ({ plan, progress }) => checkBlock(plan, progress);

describe('the blocks of a control plane replacement', () => {
  it('are its runs of checks on one machine', () => {
    const run = runOf(REPLACE);
    const { steps } = run.plan;
    const pastes = [];
    while (run.now()) {
      const { step, number } = run.now();
      const checks = blockOf(run)?.checks ?? [step];
      if (step.kind === 'check') pastes.push(checks);
      run.passUntil(steps[number - 1 + checks.length]?.id);
    }
    const machine = (step) => step?.kind === 'check' && JSON.stringify(step.where);
    const firsts = steps.filter(
      (step, n) => machine(step) && machine(step) !== machine(steps[n - 1]),
    );
    expect(pastes.map(([first]) => first.id)).toEqual(firsts.map(({ id }) => id));
    expect(pastes.flat()).toEqual(steps.filter(machine));
    expect(pastes.slice(0, 2).map(({ length }) => length)).toEqual([3, 6]);
  });

  it('stop at a hold, and leave a failed check to itself', () => {
    const run = runOf(REPLACE);
    run.progress.steps[2].awaitsGo = true;
    expect(blockOf(run).checks).toHaveLength(2);
    run.finish('version: 2.29.0');
    expect(blockOf(run)).toBeUndefined();
  });
});

describe('a block in a shell', () => {
  const commands = [
    'printf ok',
    'cat # takes its input',
    'false | cat; echo not reached',
    'echo "it\'s $((1 + 1))" >&2; exit 3',
    'cat <<END\n  kept\nEND',
  ];
  const checks = commands.map((command, id) => ({ kind: 'check', id: String(id), command }));
  const plan = { digest: 'sha256:0', steps: checks };

  it.each([[[]], [['--norc', '-i']], [['-ex']]])(
    'gives each check its output and status: bash %j',
    (flags) => {
      const input = `${markedScript(plan, checks)}\n`;
      const { stdout, stderr } = spawnSync('bash', flags, {
        input,
        encoding: 'utf8',
        env: { PATH: process.env.PATH, HISTFILE: '' },
        detached: true,
      });
      expect(checks.map((check) => markedPart(plan, check, input + stderr + stdout))).toEqual([
        { output: 'ok', exitCode: 0 },
        { output: '', exitCode: 0 },
        { output: '', exitCode: 1 },
        { output: "it's 2\n", exitCode: 3 },
        { output: '  kept\n', exitCode: 0 },
      ]);
    },
  );
});

describe('the paste of a block', () => {
  const run = runOf(REPLACE);
  run.passUntil(run.plan.steps[3].id);
  const { plan, progress } = run;
  const { checks, command } = blockOf(run);
  const good = checks.map((check) => passingOutput(check));
  const whole = blockOutput(command, good);
  const statesOf = (output) =>
    checks.map(({ id }) => judgeFinish(plan, findStep(progress, id), { output }).state);
  const all = (state) => checks.map(() => state);
  const echo = `root@cp2:~# ${command.replaceAll('\n', '\n> ')}\n`;

  it.each([
    ['as it is', whole],
    ['with the echo and a prompt', `${echo}${whole}root@cp2:~# `],
    ['twice', whole.trim() + whole.trim()],
    ['after an earlier try that failed', blockOutput(command, all(['Error: no', 1])) + whole],
    ['from Windows, in colour', whole.replaceAll('\n', '\x1b[0m\r\n')],
    ['padded to the terminal’s width', whole.replaceAll('\n', '   \n')],
  ])('passes every check %s', (_how, paste) => {
    expect(statesOf(paste)).toEqual(all('passed'));
  });

  it.each([
    ['the block itself', echo],
    ['the block itself, and output without marks', echo + good.join('')],
    ['a newer try that failed', whole + blockOutput(command, all(['Error: no', 1]))],
    [
      'good output of commands that timed out',
      blockOutput(
        command,
        good.map((one) => [one, 124]),
      ),
    ],
    [
      'the block typed again amid the output',
      blockOutput(
        command,
        good.map((one) => echo + one),
      ),
    ],
    [
      'one echoed line amid the output',
      blockOutput(
        command,
        good.map((one) => `${checks[2].command}\n${one}`),
      ),
    ],
    [
      'the same commands of another plan',
      blockOutput(markedScript({ ...plan, digest: 'other' }, checks), good),
    ],
    [
      'the same commands at other steps',
      blockOutput(
        markedScript(
          plan,
          checks.map((one) => ({ ...one, id: 'other' })),
        ),
        good,
      ),
    ],
  ])('passes no check with %s', (_what, paste) => {
    expect(statesOf(paste)).not.toContain('passed');
  });

  it('fails the one check whose output is wrong, though another’s holds what it wants', () => {
    const paste = blockOutput(command, good.with(2, '192.0.2.99\n'));
    expect(statesOf(paste)).toEqual(all('passed').with(2, 'failed'));
  });

  it('gives a check nothing but its own output, wherever copies are cut and joined', () => {
    const paste = echo + whole;
    const place = fc.nat(paste.length);
    const piece = fc
      .tuple(place, place)
      .map((ends) => paste.slice(Math.min(...ends), Math.max(...ends)));
    const lettered = blockOutput(
      command,
      checks.map((_, n) => `${'HIJKLM'[n].repeat(200)}\n`),
    );
    const letteredPiece = fc
      .tuple(fc.nat(lettered.length), fc.nat(600))
      .map(([from, length]) => lettered.slice(from, from + length));
    fc.assert(
      fc.property(piece, (text) =>
        checks.every((check, n) =>
          [undefined, good[n]].includes(markedPart(plan, check, text)?.output),
        ),
      ),
      { seed: 14, numRuns: 300 },
    );
    fc.assert(
      fc.property(letteredPiece, letteredPiece, (first, second) =>
        checks.every((check, n) => {
          const letters = markedPart(plan, check, first + second)?.output.match(/[H-M]/g) ?? [];
          return letters.every((letter) => letter === 'HIJKLM'[n]);
        }),
      ),
      { seed: 14, numRuns: 1000 },
    );
  });
});
