export interface Period {
  start: string;
  end: string;
}

/** One that ends as the other starts does not overlap it. */
export function overlap(a: Period, b: Period): boolean {
  return Date.parse(a.start) < Date.parse(b.end) && Date.parse(b.start) < Date.parse(a.end);
}
