// What a block of checks prints, without running it.

/** `outputs` are those of the block's checks, in order. A pair gives an exit status too. */
export function blockOutput(command: string, outputs: (string | [string, number])[]): string {
  const keys = [...command.matchAll(/quorate_mark begin (\w+)/g)].map(([, key]) => key);
  const mark = (words: string): string => `\n== quorate-check ${words} ==\n`;
  const parts = outputs.map((one, index) => {
    const [text, status] = typeof one === 'string' ? [one, 0] : one;
    return mark(`begin ${keys[index]}`) + text + mark(`end ${keys[index]} ${status}`);
  });
  return parts.join('');
}
