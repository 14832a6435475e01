import { distance } from "fastest-levenshtein";
import { quote } from "./problem.ts";

/** Longer text is no mistyped name, and comparing it would be slow. */
const NAME_LENGTH_MAX = 100;

/** The candidate that `name` most likely meant, if any is close. The first wins a tie. */
export function nearest(
  name: string,
  candidates: Iterable<string>,
  editsMax: number = Math.max(2, Math.floor(name.length / 3)),
): string | undefined {
  if (name.length > NAME_LENGTH_MAX) return undefined;
  let best: string | undefined;
  let bestDistance = editsMax + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= bestDistance) continue;
    const edits = editsBetween(name.toLowerCase(), candidate.toLowerCase());
    if (edits < bestDistance && edits < Math.max(name.length, candidate.length)) {
      best = candidate;
      bestDistance = edits;
    }
  }
  return best;
}

/** Two letters that changed places are one slip of the hand, not two. */
function editsBetween(typed: string, meant: string): number {
  const edits = distance(typed, meant);
  const letters = (word: string): string => [...word].sort().join("");
  return edits === 2 && letters(typed) === letters(meant) ? 1 : edits;
}

/** ` Did you mean "gems"?`, to end a message with, or nothing if no candidate is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const match = nearest(name, candidates);
  return match === undefined ? "" : ` Did you mean ${quote(match)}?`;
}
