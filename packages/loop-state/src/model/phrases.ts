// The short form's texts, to and from those of a graph file.
import { parseExpression } from "../expression/parse.ts";
import { referencesOf, writeName, writeReference } from "../expression/syntax.ts";
import { isLiteralFlow } from "../graph/flow.ts";
import type { Json } from "../graph/json.ts";
import type { StateEdge } from "../graph/plan.ts";

export type Phrase<Value> = { value: Value } | { fault: string };

/** Flows and state edges have no exponents. */
function plainNumber(value: number): string {
  const [, sign, first, rest = "", power] =
    /^(-?)(\d)(?:\.(\d+))?e([-+]\d+)$/.exec(String(value)) ?? [];
  if (power === undefined) return String(value);
  const exponent = Number(power);
  return (
    sign +
    (exponent < 0
      ? `0.${"0".repeat(-exponent - 1)}${first}${rest}`
      : (first + rest).padEnd(exponent + 1, "0"))
  );
}

function respell(text: string, spell: (id: string) => string | undefined): Phrase<string> {
  const parsed = parseExpression(text, "full");
  if ("fault" in parsed)
    return { fault: `at column ${parsed.fault.column}, ${parsed.fault.message}` };
  let [value, from] = ["", 0];
  for (const { id, start, end } of referencesOf(parsed.value).sort((a, b) => a.start - b.start)) {
    value += text.slice(from, start) + (spell(id) ?? text.slice(start, end));
    from = end;
  }
  return { value: value + text.slice(from) };
}

/** Gives every name its `@`, as Loop Studio needs. */
export function longExpression(text: string): Phrase<string> {
  return respell(text.trim(), writeReference);
}

/** Drops each `@` that can go. */
export function shortExpression(text: string): string {
  const phrase = respell(text.trim(), (id) =>
    /^(all|d\d+)$/i.test(id) ? writeReference(id) : writeName(id),
  );
  return "value" in phrase ? phrase.value : text;
}

export function longFlow(written: string | number): Phrase<string> {
  const text = typeof written === "number" ? plainNumber(written) : written.trim();
  const [, low, gap, high] = /^([\d.]+)(\s*-\s*)([\d.]+)$/.exec(text) ?? [];
  if (gap && (gap !== "-" || Number(low) > Number(high))) {
    const [least, most] = [low, high].sort((a, b) => Number(a) - Number(b));
    return {
      fault: `it could be a range or a subtraction. Write ${least}-${most} for the range, or =${low} - ${high} for the difference`,
    };
  }
  if (text === "" || isLiteralFlow(text)) return { value: text || "1" };
  if (/^-\s*[\d.]+%?$/.test(text)) return { fault: "a flow cannot be negative" };
  if (/^[\d.]+,[\d,.]+%?$/.test(text))
    return { fault: "write decimals with a point, and thousands unseparated" };
  if (text.startsWith("=")) return { value: text };
  const phrase = longExpression(text);
  const isName = "value" in phrase && /^@(\w+|\{([^\\}.]|\\.)+\})$/.test(phrase.value);
  return isName ? phrase : { value: `=${text}` };
}

export function shortFlow(written: string): string | number {
  const text = written.trim() || "1";
  const ends = /^(\d+)\s*-\s*(\d+)$/.exec(text)?.slice(1);
  if (ends) return ends.sort((a, b) => Number(a) - Number(b)).join("-");
  if (isLiteralFlow(text)) return String(Number(text)) === text ? Number(text) : text;
  const expression = shortExpression(text.replace(/^=/, ""));
  const reread = longFlow(expression);
  const needsSign = text.startsWith("=") && !("value" in reread && reread.value.startsWith("="));
  return needsSign ? `=${expression}` : expression;
}

const VERBS = { "+": "add", "-": "subtract", "=": "set" } as const;

/** The data of a state edge. A label that starts at a router applies when that router fires. */
export function longEffect(effect: string, startsAtPool: boolean): Phrase<Json> {
  const text = effect.trim();
  const trigger = /^trigger(?:\s+after\s+(\d+))?$/i.exec(text);
  if (trigger)
    return { value: { mode: "trigger", ...(trigger[1] && { delay: Number(trigger[1]) }) } };

  const test = /^(?:while\s*)?([<>=!]=|[<>])\s*(.+)$/is.exec(text);
  if (test) {
    const threshold = longExpression(test[2]);
    return "fault" in threshold
      ? threshold
      : { value: { mode: "activator", expr: `${test[1]} ${threshold.value}` } };
  }
  const [, verb, operand] = /^(add\b|subtract\b|set\b|[-+=])\s*(.+)$/is.exec(text) ?? [];
  if (!verb)
    return {
      fault:
        'write it like "add 1", "subtract 1", "set 0", "while < 5", "trigger" or "trigger after 2"',
    };
  const operator =
    Object.entries(VERBS).find(([, word]) => word === verb.toLowerCase())?.[0] ?? verb;
  return {
    value: {
      mode: "label",
      expr: operator + operand,
      ...(!startsAtPool && { timing: "afterPull", when: "source-fired" }),
    },
  };
}

export function shortEffect(edge: StateEdge): string {
  if (edge.mode === "trigger")
    return edge.delay > 0 ? `trigger after ${plainNumber(edge.delay)}` : "trigger";
  if (edge.mode === "label")
    return `${VERBS[edge.operator]} ${edge.operand === "source" ? "S" : plainNumber(edge.operand)}`;
  const { parameter, offset = 0 } = edge.threshold ?? {};
  if (!parameter) return `while ${edge.comparison} ${plainNumber(offset)}`;
  const shift = offset === 0 ? "" : ` ${offset < 0 ? "-" : "+"} ${Math.abs(offset)}`;
  return `while ${edge.comparison} ${shortExpression(writeReference(parameter.id))}${shift}`;
}

/** An id that depends on the edge's ends alone, so that no other edit changes its draws. */
export function derivedId(from: string, to: string, mode?: unknown): string {
  return `${from}->${to}${mode === undefined ? "" : `:${mode}`}`;
}
