/** A plan's `assumptions` hold both what evidence showed and what is taken for granted. */
export function splitAssumptions(sentences: readonly string[]): {
  seen: string[];
  assumed: string[];
} {
  const isSeen = (sentence: string): boolean => sentence.startsWith('Seen at ');
  return { seen: sentences.filter(isSeen), assumed: sentences.filter((one) => !isSeen(one)) };
}
