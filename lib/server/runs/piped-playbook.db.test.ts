import { expect, it } from 'vitest';
import { journalLine } from '@/lib/core/carry';
import { recap, report } from '@/test/run-output';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const ANSIBLE = 'ansible-playbook -i inventory/test/inventory.ini -b';

async function approved(playbook = 'playbooks/facts.yml') {
  const commands = [`${ANSIBLE} ${playbook} | tee /tmp/run.log`, 'touch /tmp/finished'];
  const steps = commands.map((run, key) => ({ key: String(key), type: 'run', run }));
  const { change, plan } = await team.approved({ operations: [], steps });
  expect(plan.steps.map(({ kind }) => kind)).toEqual(['command', 'command']);
  const path = `${change}/run`;
  const send = (type, fields) =>
    team.author.call('POST', `${path}/events`, {
      events: [report(type, { step: plan.steps[0].id, ...fields })],
    });
  return { change, plan, path, send, view: async () => (await team.author.ok('GET', path)).run };
}

it.each(['playbooks/facts.yml', 'site.yml'])(
  'needs the recap of %s in a pipe',
  async (playbook) => {
    const { plan, path, send, view } = await approved(playbook);
    await team.author.ok('POST', path, { digest: plan.digest });
    expect((await view()).next).toMatchObject({ needsRecap: true, takesConfirmation: false });
    expect((await send('step-confirmed')).codes).toEqual(['needs-output']);
    await send('step-started');
    expect((await send('step-confirmed')).codes).toEqual(['needs-output']);
    for (const output of ['', 'It went well.']) {
      await send('step-finished', { output });
      expect((await send('step-confirmed')).codes).toEqual(['needs-output']);
    }
    await send('step-finished', { output: recap(['cp1', 'cp2', 'cp3', 'w1', 'w2']) });
    expect((await view()).progress.steps[0].state).toBe(
      playbook === 'site.yml' ? 'to-confirm' : 'passed',
    );
  },
);

it('takes the journal of a run.sh that kept only the exit status, and asks to read the recap', async () => {
  const { change, plan, path, send, view } = await approved();
  const lines = plan.steps.flatMap(({ id: step }) => [
    report('step-started', { step }),
    report('step-finished', { step, exitCode: 0, outputBase64: '' }),
    report('local-settled', { step }),
  ]);
  const header = { journal: 'quorate-run', formatVersion: 1, digest: plan.digest };
  const text = [header, ...lines].map(journalLine).join('');
  expect(await team.author.ok('POST', `${path}/journal`, { text })).toMatchObject({
    added: 4,
    status: 'running',
  });
  const { progress, deviations } = await view();
  expect(progress.steps.map(({ state }) => state)).toEqual(['to-confirm', 'done']);
  expect(deviations.map((one) => one.text)).toEqual([expect.stringContaining('began offline')]);

  await send('step-confirmed');
  await team.author.ok('POST', `${path}/close`, {});
  expect((await team.viewer.ok('GET', change)).status).toBe('done');
});
