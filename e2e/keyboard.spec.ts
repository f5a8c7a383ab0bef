// One change from its import to its close, with no pointer and no focus set by script.
import { HOSTS } from '../test/server/scenario';
import { button, checked, expect, field, link, signInWith, test, visit } from './support/fixtures';
import { enter, press, tabTo } from './support/keyboard';
import { turnsOf } from './support/turns';

test('a worker is removed by keyboard alone', async ({ page, author, admin }) => {
  await test.step('import', async () => {
    await visit(page, '/clusters/new');
    await press(link(page, 'Skip to the content'));
    await enter(field(page, 'Or paste a hosts file'), HOSTS);
    await enter(field(page, 'Name'), 'by-keyboard');
    await tabTo(field(page, 'Kubespray tag'));
    await page.keyboard.type('v2.30.0');
    await press(button(page, 'Create cluster'));
  });

  await test.step('select a host', async () => {
    await press(link(page, 'Hosts'));
    await enter(field(page, 'Search hosts'), 'w2');
    await press(field(page, 'Select w2'), 'Space');
    await press(button(page, 'Remove 1 host…'));
    await expect(field(page, 'Host to remove')).toHaveValue('w2');
  });

  await test.step('a dialog gives the focus back', async () => {
    await press(button(page, 'Cancel change'));
    await expect(button(page.getByRole('dialog'), 'Go back')).toBeFocused();
    await page.keyboard.press('Escape');
    await expect(button(page, 'Cancel change')).toBeFocused();
  });

  await test.step('walk the timeline, and submit', async () => {
    await checked(page);
    await press(button(page, 'Next step'));
    await expect(page).toHaveURL(/step=/);
    await press(button(page, 'Submit for review'));
    await expect(page.getByRole('heading', { name: 'Key commands' })).toBeVisible();
  });

  await test.step('approve', async () => {
    await signInWith(page, admin);
    await visit(page, page.url());
    for (const reason of await page.getByLabel(/is acceptable$/).all()) {
      await enter(reason, 'Nothing runs there.');
    }
    await press(button(page, /^Approve/));
    await expect(page.getByText('Approved by Test admin')).toBeVisible();
  });

  await test.step('run, and close', async () => {
    await signInWith(page, author);
    await visit(page, page.url());
    await press(button(page, 'Start the run'));
    await page.waitForURL(/\/run$/);
    const next = page.getByRole('region', { name: 'Next step' });
    for await (const turn of turnsOf(page, author)) {
      if (turn.output) await enter(field(next, 'Output'), turn.output);
      await press(button(next, turn.button));
    }
    await press(button(page, 'Close the change'));
    await expect(page.getByRole('heading', { name: 'Closed: 1 removed' })).toBeVisible();
  });
});
