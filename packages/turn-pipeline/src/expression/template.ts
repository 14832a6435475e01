// Text with values in it, such as "You have {meters.player.energy} left."
import { fnv32, SplitMix64 } from "@tickwork/determinism";
import { type Path, quote } from "@tickwork/documents";
import { isTable } from "../collections.ts";
import { type Scope, turnSeed, warn } from "../turn/turn.ts";
import {
  type Condition,
  type Expression,
  evaluate,
  expressionOf,
  holds,
  isGiven,
} from "./expression.ts";
import { FUNCTIONS } from "./functions.ts";
import { ROOTS } from "./paths.ts";
import type { Value } from "./values.ts";

export type Template = readonly (string | Expression)[];

/** A paragraph that an author wrote, and when it is shown. */
export interface Beat extends Condition {
  readonly text: string;
  readonly at: Path;
}

const INSIDE = String.raw`((?:"[^"\n]{0,512}"|'[^'\n]{0,512}'|[^{}"'\n]){1,600})`;
const BRACES = new RegExp(String.raw`\{\{${INSIDE}\}\}|\{${INSIDE}\}`, "g");

/** Whether the text names something of the game's state. Other text in braces is only text. */
export function readsState(source: string): boolean {
  const names = source.matchAll(/(?<![\w.])([A-Za-z_]\w*)([.[(]?)/g);
  return [...names].some(([, name, next]) =>
    next === "("
      ? Object.hasOwn(FUNCTIONS, name)
      : next !== ""
        ? Object.hasOwn(ROOTS, name)
        : isBareRoot(name) && expressionOf(source, []).syntax !== undefined,
  );
}

const isBareRoot = (name: string): boolean => name === "turn" || name === "present";

/** Splits a text into words and values. `onPlainBraces` is called for braces that hold no value. */
export function templateOf(
  text: string,
  at: Path,
  onPlainBraces?: (source: string) => void,
): Template {
  const parts: (string | Expression)[] = [];
  let end = 0;
  for (const { 0: whole, 1: doubled, 2: single, index } of text.matchAll(BRACES)) {
    if (!readsState(doubled ?? single)) {
      if (single !== undefined) onPlainBraces?.(single.trim());
      continue;
    }
    parts.push(text.slice(end, index));
    parts.push(single === undefined ? `{${doubled}}` : expressionOf(single, at, "value"));
    end = index + whole.length;
  }
  return [...parts, text.slice(end)].filter((part) => part !== "");
}

/** Whether a value begins in the text and never ends, for want of a brace or a quote. */
export function hasOpenValue(text: string): boolean {
  const starts = text.replace(BRACES, "").match(/\{\s*\w+[.[(]/g) ?? [];
  return starts.some(readsState);
}

/** Text draws from a generator of its own, so that showing it changes no outcome. */
function scopeFor({ game, state, warnings }: Scope, text: string): Scope {
  return { game, state, warnings, rng: SplitMix64.fromSeed(fnv32(`${turnSeed(state)}/${text}`)) };
}

/** The text with its values filled in. A value that cannot be worked out stays as it was typed. */
export function fill(scope: Scope, text: string): string {
  const template = scope.game.templates.get(text);
  if (!template) return text;
  const own = scopeFor(scope, text);
  return template
    .map((part) => (typeof part === "string" ? part : (valueText(own, part) ?? `{${part.text}}`)))
    .join("");
}

function valueText(scope: Scope, expression: Expression): string | undefined {
  const value = evaluate(scope, expression);
  if (value === undefined) return undefined;
  const values = [value].flat() as Value[];
  if (!values.some((it) => isTable(it))) return values.map(scalarText).join(", ");
  const message = `${quote(expression.text)} is a group of values. Name one of them.`;
  warn(scope, "bad_expression", message, expression.at);
  return undefined;
}

export function scalarText(value: Value): string {
  // Twelve digits hide what binary fractions add, as in 0.1 + 0.2.
  if (typeof value === "number")
    return `${Number(value.toPrecision(Number.isInteger(value) ? 17 : 12))}`;
  return typeof value === "boolean" ? (value ? "yes" : "no") : `${value ?? ""}`;
}

/** The beats whose conditions hold, filled in. The path of each is added to `shown`. */
export function tell(scope: Scope, beats: readonly Beat[], shown?: Path[]): string[] {
  const texts: string[] = [];
  for (const beat of beats) {
    if (isGiven(beat) && !holds(scopeFor(scope, `if ${beat.text}`), beat)) continue;
    shown?.push(beat.at);
    texts.push(fill(scope, beat.text));
  }
  return texts;
}
