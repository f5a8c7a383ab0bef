import { expect, test } from 'vitest';
import { splitShellWords } from './shell-words';

test("words are split as Python's shlex splits them", () => {
  const words = splitShellWords(String.raw`a'b c'd "" "e\"\f" g\ h $'i' #j`);
  expect(words).toEqual(['ab cd', '', 'e"\\f', 'g h', '$i', '#j']);
});

test('with comments on, an unquoted # ends even a word', () => {
  expect(splitShellWords('a "#b" c#d e', { comments: true })).toEqual(['a', '#b', 'c']);
});
