/** For text that quotes output: Postgres stores neither a NUL nor half of a surrogate pair. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Cs}]/gu, '\uFFFD');
}
