// Checks conditions, the values in texts and the formulas of effects, and readies the last two.
import { didYouMean, type Path } from "@tickwork/documents";
import type { Expression } from "../expression/expression.ts";
import { type Doubt, linter } from "../expression/lint.ts";
import { ROOTS } from "../expression/paths.ts";
import { hasOpenValue, readsState, templateOf } from "../expression/template.ts";
import { flagRefusal } from "../rules/flags.ts";
import type { Effect } from "./effects.ts";
import { isMisspelt } from "./findings.ts";
import { forCharacter, type Game, isPersonal } from "./game.ts";
import { booleanOf, type Reader } from "./reader.ts";
import { Formula } from "./text.ts";

export function checkExpressions(game: Game, { expressions, texts, findings }: Reader): void {
  const lint = linter(game);
  const report = (level: "warn" | "error", doubts: readonly Doubt[], at: Path): void => {
    for (const { code, message, ...guess } of doubts) findings[level](code, message, at, guess);
  };

  for (const it of expressions) {
    // A modifier's condition has a variant for each character, and need only suit one of them.
    const variants = isPersonal(it)
      ? game.characters.all.map(({ id }) => forCharacter(it, id))
      : [it];
    const doubts = variants.map((variant) => lint(variant, "condition"));
    if (doubts.some((found) => found.length === 0)) continue;
    for (const doubt of doubts.at(-1) ?? []) {
      // PlotPlay's games read some paths that never exist, so only a misspelt path stops the load.
      const isError = doubt.code === "bad-expression" || isMisspelt(doubt);
      report(isError ? "error" : "warn", [doubt], it.at);
    }
  }

  function readText(text: string, at: Path): void {
    const checked = (part: Expression): Expression | string => {
      const doubts = lint(part, "text");
      report("warn", doubts, at);
      return doubts.length > 0 ? `{${part.text}}` : part;
    };
    const onPlainBraces = (source: string): void => {
      const hint = plainBracesHint(game, source);
      if (hint) findings.warn("unknown-path", `{${source}} is printed as typed.${hint}`, at);
    };
    if (hasOpenValue(text))
      findings.warn(
        "bad-expression",
        "A brace or a quote is not closed, so a value is printed as typed.",
        at,
      );
    const parts = templateOf(text, at, onPlainBraces).map((it) =>
      typeof it === "string" ? it : checked(it),
    );
    if (parts.length > 1 || parts[0] !== text) game.templates.set(text, parts);
  }

  function readFlagValue(effect: Extract<Effect, { type: "flag_set" }>): void {
    const flag = game.flags.get(effect.key);
    const { value } = effect;
    const at = [...effect.at, "value"];
    if (!flag) return;
    if (typeof value === "string" && flag.type !== "string" && readsState(value)) {
      effect.formulas = [["value", new Formula(value, at).expression]];
      return;
    }
    if (typeof value === "string" && value.includes("{")) readText(value, at);
    if (game.templates.has(value as string)) return;
    if (typeof value === "string" && /^\w+[.([]/.test(value) && readsState(value))
      findings.warn(
        "bad-flag-value",
        `This sets the very words ${value}. For their value, write "{${value}}".`,
        at,
      );
    // Only now is it known whether a word such as `yes` stands for a boolean.
    if (flag.type === "bool") effect.value = booleanOf(value) as boolean;
    const refusal = flagRefusal(flag, effect.key, effect.value);
    if (refusal) findings.warn("bad-flag-value", refusal, at);
  }

  for (const { text, at } of texts) readText(text, at);
  for (const effect of game.effects) {
    if (effect.type === "flag_set") readFlagValue(effect);
    for (const [, formula] of effect.formulas ?? [])
      report("error", lint(formula, "amount"), formula.at);
  }
}

/** For braces that look as if they were meant to hold a value: what their author may have meant. */
function plainBracesHint(game: Game, source: string): string | undefined {
  if (game.flags.has(source)) return ` Did you mean {flags.${source}}?`;
  const [, first, next] = /^([A-Za-z_]\w*)(\.[A-Za-z_][\w.]*$|\(.*\)$)/.exec(source) ?? [];
  if (first === undefined) return undefined;
  if (next.startsWith("(")) return ` There is no function "${first}".`;
  if (game.characters.has(first))
    return ` For a meter write {meters.${first}.METER}, and for the name {name("${first}")}.`;
  return didYouMean(first, Object.keys(ROOTS)) || ` No value starts with "${first}".`;
}
