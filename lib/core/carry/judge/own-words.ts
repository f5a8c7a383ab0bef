// A step's words hold what its check looks for, so a copy of them would pass for its output.
import type { Step } from '../../model';

/** Sentences of several words, without their full stops. */
export function sentencesOf(prose: string): string[] {
  const sentences = prose.split(/\.(?:\s+|$)/).map((one) => one.trim());
  return sentences.filter((one) => /\s/.test(one));
}

/** Matches the sentence however it was wrapped, quoted or marked up on its way. */
function patternOf(sentence: string): RegExp {
  const parts = [...sentence.replace(/\s+/g, ' ')].map((character) => {
    if (/[\p{L}\d]/u.test(character)) return character;
    if (character === ' ') return '[\\s`*]+';
    if (/["'“”‘’]/.test(character)) return `["'“”‘’]`;
    return `\\\\?${character.replace(/[.*+?^${}()|[\]\\]/, '\\$&')}`;
  });
  return new RegExp(`(?:Expected\\W*)?${parts.join('')}\\.?`, 'g');
}

export function withoutOwnWords({ title, why, expected, onFailure }: Step, text: string): string {
  return [expected, title, why, onFailure]
    .flatMap(sentencesOf)
    .reduce((rest, sentence) => rest.replace(patternOf(sentence), ''), text);
}
