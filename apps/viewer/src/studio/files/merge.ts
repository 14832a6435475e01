import { diff3Merge } from "node-diff3";

/** Merging takes more than linear time, and the page waits for it. */
const LINES_MAX = 2000;

/** Both sides' edits of `base`. Undefined if they changed the same or neighbouring lines, as in git. */
export function merged(base: string, mine: string, theirs: string): string | undefined {
  const [own, old, other] = [mine, base, theirs].map((text) => text.split("\n"));
  if (Math.max(own.length, old.length, other.length) > LINES_MAX) return undefined;
  const regions = diff3Merge(own, old, other);
  if (regions.some(({ conflict }) => conflict)) return undefined;
  return regions.flatMap(({ ok = [] }) => ok).join("\n");
}
