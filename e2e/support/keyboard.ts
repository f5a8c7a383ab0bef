import { expect, type Locator } from '@playwright/test';

const MOST_TABS = 120;

/** Tabs until the control has the focus, which must then be plain to see. */
export async function tabTo(control: Locator) {
  await expect(control).toBeEnabled();
  const element = await control.elementHandle();
  const isBehind = await element.evaluate(
    (one) =>
      one.compareDocumentPosition(document.activeElement) === Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const hasFocus = () => element.evaluate((one) => one === document.activeElement);
  for (let presses = 0; presses < MOST_TABS && !(await hasFocus()); presses++) {
    await control.page().keyboard.press(isBehind ? 'Shift+Tab' : 'Tab');
  }
  await expect(control).toBeFocused({ timeout: 1_000 });
  await expect(control).toBeInViewport();
  await expect(control).not.toHaveCSS('outline-style', 'none');
}

export async function press(control: Locator, key = 'Enter') {
  await tabTo(control);
  await control.page().keyboard.press(key);
}

export async function enter(control: Locator, text: string) {
  await press(control, 'ControlOrMeta+A');
  await control.page().keyboard.insertText(text);
}
