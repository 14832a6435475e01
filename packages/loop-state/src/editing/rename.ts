// Finds every place in a parsed model that uses a name.
import { foldName, type Path } from "@tickwork/documents";
import { writeName, writeReference } from "../expression/syntax.ts";
import { ParseError, readToken, type Token } from "../expression/tokens.ts";
import { isLiteralFlow } from "../graph/flow.ts";
import { asObject } from "../graph/json.ts";
import { isShortForm } from "../model/load.ts";
import { SECTIONS } from "../model/schema.ts";

/** New text for the value at `path`, or for its key. */
export interface Respelling {
  readonly path: Path;
  readonly isKey: boolean;
  readonly text: string;
}

/** As many as can be read, since a model under edit may have a slip in it. */
function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    try {
      const token = readToken(text, at, true);
      if (token.type !== "end") tokens.push(token);
      at = token.end;
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      at++;
    }
  }
  return tokens;
}

const isOperand = (token?: Token): boolean =>
  token !== undefined && (token.type !== "symbol" || /[)\]%]/.test(token.text));

/** The first `skipped` tokens are words of the grammar, such as `let` or `else if`. */
function inExpression(text: string, from: string, to: string, skipped = 0): string {
  const tokens = tokensOf(text).slice(skipped);
  let [result, at, followsOperand] = ["", 0, false];
  for (const [i, token] of tokens.entries()) {
    // After an operand a word is grammar, such as `for`, `in` or `and`.
    const isGrammar: boolean = token.type === "word" && (followsOperand || token.text === "not");
    followsOperand = !isGrammar && isOperand(token);
    const isCall = tokens[i + 1]?.type === "symbol" && tokens[i + 1].text === "(";
    const isColumn = tokens[i - 1]?.type === "symbol" && tokens[i - 1].text === ".";
    const starts = token.text === from || token.text.startsWith(`${from}.`);
    const isWord = token.type === "word" && starts && !isGrammar && !isCall && !isColumn;
    if (!isWord && !(token.type === "reference" && token.text === from)) continue;
    const name = isWord ? writeName(to + token.text.slice(from.length)) : writeReference(to);
    result += text.slice(at, token.start) + name;
    at = token.end;
  }
  return result + text.slice(at);
}

const STATEMENT_WORDS = /^\s*(?:(?:let|run|reset|pull|restart)(?=\s+[^-+*=\s[])|end\s*$)/;
const BLOCK_WORDS = /^\s*(else\s+if|if|elif|else|for)\b/;

/**
 * What must be respelled to rename a node, rule, table, trait, unit or banner. Each value comes
 * before its key, so the paths stay right when the list is applied in order.
 */
export function renaming(json: unknown, from: string, to: string): Respelling[] {
  type Visit = (value: unknown, path: Path) => void;
  type Spell = (text: string) => string;
  const found: Respelling[] = [];
  const put = (old: unknown, path: Path, isKey: boolean, spell: Spell): void => {
    const text = typeof old === "string" ? spell(old) : old;
    if (text !== old) found.push({ path, isKey, text: text as string });
  };
  const text =
    (spell: Spell): Visit =>
    (value, path) =>
      put(value, path, false, spell);
  /** Visits each entry of a map and respells its key, or visits each item of a list. */
  const entries =
    (visit?: Visit, spell: Spell = (key) => key): Visit =>
    (value, path) => {
      for (const [key, entry] of Object.entries(asObject(value))) {
        visit?.(entry, [...path, key]);
        put(key, [...path, key], true, spell);
      }
    };
  const oneOrMany =
    (visit: Visit): Visit =>
    (value, path) => {
      if (!Array.isArray(value)) return visit(value, path);
      for (const [i, item] of value.entries()) visit(item, [...path, i]);
    };
  /** `bare` visits a value that stands in place of the map. */
  const fields =
    (visits: Record<string, Visit>, bare?: Visit): Visit =>
    (value, path) => {
      if (typeof value === "string") return bare?.(value, path);
      for (const [key, visit] of Object.entries(visits))
        visit(asObject(value)[key], [...path, key]);
    };

  const name: Spell = (old) => (old === from ? to : old === `@${from}` ? `@${to}` : old);
  const formula: Spell = (old) => inExpression(old, from, to);
  const expression = text(formula);
  const flow = text((old) => {
    if (isLiteralFlow(old.trim())) return old;
    // A name such as `all` or `d6` would be read as an amount.
    return isLiteralFlow(formula(old).trim()) ? writeReference(to) : formula(old);
  });
  const effect = text((old) =>
    /^\s*(while|[<>]|[=!]=)/i.test(old) ? inExpression(old, from, to, 1) : old,
  );
  const ends: Spell = (old) =>
    old
      .split(/(\s*(?:->|→)\s*)/)
      .map(name)
      .join("");
  const edgeId: Spell = (old) => old.replace(/^(.*?->.*?)(?=:\w+$|$)/, ends);
  const setting: Spell = (old) =>
    foldName(old.replace(/^@/, "")) === foldName(from)
      ? to
      : old.includes("[")
        ? formula(old)
        : old;
  const block: Visit = oneOrMany((value, path) => {
    put(value, path, false, (old) => inExpression(old, from, to, +STATEMENT_WORDS.test(old)));
    entries(block, (head) =>
      inExpression(head, from, to, BLOCK_WORDS.exec(head)?.[1].split(/\s+/).length),
    )(value, path);
  });
  const amounts = entries(expression, formula);
  const of = (...keys: string[]): Record<string, Visit> =>
    Object.fromEntries(keys.map((key) => [key, expression]));
  const node = { ...of("initial", "capacity", "for", "expr", "if"), drawBy: text(name) };
  const rule = fields({
    ...of("every", "from", "for", "if"),
    choose: text((old) => inExpression(old, from, to, 1)),
    pay: amounts,
    gain: amounts,
    do: block,
  });
  const tracked = oneOrMany(text((old) => (old.includes("[") ? formula(old) : name(old))));
  const section: Visit = (value, path) =>
    (Array.isArray(value) ? oneOrMany(text(name)) : entries(fields(node, expression), name))(
      value,
      path,
    );
  const edges = (key: string, visit: Visit): Visit =>
    oneOrMany(entries(oneOrMany(fields({ [key]: visit }, visit)), ends));
  const byName = entries(undefined, name);

  const diagram: Record<string, Visit> = isShortForm(json)
    ? {
        ...Object.fromEntries(Object.keys(SECTIONS).map((key) => [key, section])),
        flows: edges("flow", flow),
        state: edges("effect", effect),
        run: fields({ track: tracked }),
        studio: fields({
          nodes: byName,
          edges: entries(undefined, edgeId),
          graph: fields({ rulePositions: byName }),
        }),
      }
    : {
        nodes: oneOrMany(fields({ id: text(name), data: fields(node) })),
        edges: oneOrMany(
          fields({ source: text(name), target: text(name), data: fields({ flow, expr: effect }) }),
        ),
        recommendedRunConfig: fields({ tracked }),
        workspace: fields({ mc: fields({ config: fields({ tracked }) }) }),
        rulePositions: byName,
      };
  fields({
    ...diagram,
    time: entries(undefined, (key) => (key === "step" ? key : name(key))),
    tables: byName,
    banners: byName,
    traits: entries(expression, name),
    rules: entries(rule, name),
    report: entries(expression),
    population: fields(of("installs")),
    profiles: entries(entries(undefined, setting)),
    expect: oneOrMany(fields(of("that"), expression)),
  })(json, []);
  return found;
}
