// Finds the JSON object in a Checker's reply, which may come with thinking, a code fence or chat.
import { isTable, type Table } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import { withoutThoughts } from "./thoughts.ts";

export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The reply's one object, or why it has none. */
export function objectIn(reply: string): Table<unknown> | string {
  if (reply.length > LIMITS.text)
    return `Its reply is over the limit of ${LIMITS.text} characters.`;
  const text = parsed(reply) === undefined ? withoutThoughts(reply) : reply;
  const whole = parsed(text);
  const found = whole === undefined ? [...new Set(bracedParts(text))].map(parsed) : [whole];
  // A draft and a final answer cannot be told apart, and one of them may be the unsafe verdict.
  if (found.length > 1) return "Its reply has more than one JSON object.";
  return isTable(found[0]) ? found[0] : "Its reply is not a JSON object.";
}

/** Each outermost `{...}` that starts like a JSON object. One that is never closed runs to the end. */
function* bracedParts(text: string): Iterable<string> {
  const opening = /\{\s*["'}]|\{\s*\w+\s*:/g;
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    let [depth, isQuoted, end] = [0, false, start.index];
    do {
      const character = text[end++];
      if (isQuoted && character === "\\") end++;
      else if (character === '"') isQuoted = !isQuoted;
      else if (!isQuoted) depth += character === "{" ? 1 : character === "}" ? -1 : 0;
    } while (depth > 0 && end < text.length);
    yield text.slice(start.index, end);
    opening.lastIndex = end;
  }
}
