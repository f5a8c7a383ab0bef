import { accountOf, credentialsOf } from '../test/server/client';
import { HOSTS } from '../test/server/scenario';
import {
  button,
  checked,
  download,
  expect,
  field,
  fill,
  findings,
  installation,
  link,
  steps,
  strictTest as test,
  visit,
} from './support/fixtures';

let site;
test.beforeAll(async () => (site = await installation()));
test.afterAll(() => site.remove());

const accountFields = ({ name, email, password }) => ({
  Name: name,
  Email: email,
  Password: password,
});
const TITLE = 'Replace cp3 <b>now</b> & add w3; $(reboot)';

test('two people take a change from import to done, across a kill -9', async ({
  page: author,
  browser,
}) => {
  const reviewer = await browser.newPage({ viewport: { width: 390, height: 844 } });

  await test.step('the first visit creates the admin, who adds a reviewer', async () => {
    await visit(author, site.origin);
    await fill(author, accountFields(accountOf('admin')));
    await button(author, 'Create the admin').click();
    await link(author, 'Accounts').click();
    await fill(author, accountFields(accountOf('reviewer')));
    await field(author, 'Role on all clusters').selectOption('reviewer');
    await button(author, 'Create account').click();
    await expect(author.getByRole('cell', { name: 'reviewer@example.com' })).toBeVisible();
  });

  await test.step('a pasted inventory is previewed and imported', async () => {
    await link(author, 'Clusters').click();
    await link(author, 'New cluster').click();
    await fill(author, { 'Or paste a hosts file': HOSTS, Name: 'production' });
    await field(author, 'Kubespray tag').selectOption('v2.30.0');
    await expect(author.getByText('cp1 · first')).toHaveCount(2);
    await button(author, 'Create cluster').click();
    await expect(
      author.getByRole('heading', {
        name: 'Health not seen: with 3 of 3 healthy, etcd would tolerate 1 failure',
      }),
    ).toBeVisible();
    await expect(author.getByRole('cell', { name: 'Unknown' })).toHaveCount(3);
  });

  await test.step('findings come and go as the author types', async () => {
    await button(author, 'New change').click();
    await fill(author, {
      Title: TITLE,
      'Window starts': '2027-03-06T20:00',
      'Window ends': '2027-03-06T23:30',
      'Time zone': 'Asia/Seoul',
    });
    await button(author, 'Add a host').click();
    await fill(author, { 'New host': 'w3', 'Node address': '192.0.2.23' });
    await field(author, 'etcd member').check();
    await expect(findings(author)).toContainText('etcd-odd-count');
    await field(author, 'etcd member').uncheck();

    await button(author, 'Replace a host').click();
    const replace = author.getByRole('group', { name: 'Replace a host' });
    await fill(replace, {
      'Host to replace': 'cp3',
      'New host': 'cp4',
      'Node address': '192.0.2.14',
    });
    await checked(author);
    await expect(findings(author)).not.toContainText('etcd-odd-count');
    await expect(
      steps(author)
        .filter({ hasText: /-b remove-node\.yml .*"node":"cp3"/ })
        .first(),
    ).toBeVisible();
    await expect(author.getByRole('group', { name: 'Quorum timeline' })).toContainText('cp4');
  });

  await test.step('the author submits, and cannot approve', async () => {
    await button(author, 'Submit for review').click();
    await expect(author.getByText('someone else has to review it')).toBeVisible();
    await expect(button(author, /^Approve/)).toHaveCount(0);
    await expect(author.getByRole('heading', { level: 1 })).toHaveText(TITLE);
  });

  await test.step('the reviewer follows the link on a phone, and requests changes', async () => {
    await visit(reviewer, author.url());
    const { email, password } = credentialsOf('reviewer');
    await fill(reviewer, { Email: email, Password: password });
    await button(reviewer, 'Sign in').click();
    await expect(reviewer.getByText('2027-03-06 20:00 to 23:30 Asia/Seoul')).toBeVisible();
    await fill(reviewer, { Comment: 'Say why cp3 has to go.' });
    await button(reviewer, 'Request changes').click();
    await expect(reviewer.getByText('requested changes to revision 1')).toBeVisible();
  });

  await test.step('the server is killed in the middle of the edit, and nothing is lost', async () => {
    await visit(author, author.url());
    await button(author, 'Edit').click();
    await button(author, 'Start a new revision').click();
    await checked(author);
    await site.kill();
    await fill(author, { Why: 'Its warranty ends.' });
    await expect(author.getByText('The server cannot be reached')).toBeVisible();
    await site.restart();
    await button(author, 'Submit for review').click();
    await expect(author.getByText('someone else has to review it')).toBeVisible();
  });

  await test.step('the reviewer approves revision 2, with reasons', async () => {
    await visit(reviewer, reviewer.url());
    await expect(reviewer.getByRole('insertion')).toHaveText('Its warranty ends.');
    await button(reviewer, /^Approve/).click();
    await expect(reviewer.getByText(/Write why .* is acceptable/).first()).toBeVisible();
    for (const reason of await reviewer.getByLabel(/is acceptable$/).all()) {
      await reason.fill('Deployments are paused.');
    }
    await button(reviewer, /^Approve/).click();
    await expect(reviewer.getByText('Approved by Test reviewer')).toBeVisible();
  });

  await test.step('the runbook prints and downloads', async () => {
    await visit(author, author.url());
    for (const format of ['Markdown', 'HTML']) {
      const runbook = String(await download(author, link(author, `Download ${format}`)));
      for (const text of ['APPROVED', 'remove-node.yml', 'Deployments are paused'])
        expect(runbook).toContain(text);
    }
    const [print] = await Promise.all([
      author.waitForEvent('popup'),
      link(author, 'Print runbook').click(),
    ]);
    await expect(print.getByRole('heading', { level: 1 })).toContainText(TITLE);
  });

  await test.step('marking it done moves the cluster to the end state', async () => {
    await button(author, 'Mark done').click();
    await button(author, 'Yes, mark it done').click();
    await link(author, 'revision 2 of the inventory').click();
    await expect(author.getByRole('row', { name: 'Host removed cp3' })).toBeVisible();
    await link(author, 'Overview').click();
    await expect(
      author.getByRole('group', { name: 'etcd members' }).locator('td:first-child'),
    ).toContainText(['cp1', 'cp2', 'cp4']);
  });
});
