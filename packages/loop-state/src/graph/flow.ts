import { type Path, type ProblemCode, quote } from "@tickwork/documents";
import { splitReference } from "../expression/tokens.ts";
import { createFormula, type Names } from "./formulas.ts";
import { type Actor, type Flow, isActor, type Pool } from "./plan.ts";

const DICE_MAX = 10_000;

const N = String.raw`(\d+(?:\.\d+)?)`;
const NUMBER = new RegExp(`^${N}$`);
const PERCENT = new RegExp(String.raw`^${N}\s*%$`);
const RANGE = new RegExp(String.raw`^${N}\s*-\s*${N}$`);
const DICE = /^(\d*)\s*d\s*(\d+)$/i;

export interface Context extends Names {
  /** Records a diagnostic on the element being read. `outcome` says how a run carries on. */
  warn(code: ProblemCode, cause: string, outcome: string): void;
  /** Suggests the node that an unknown id may have meant. */
  hint(id: string): string;
}

interface Ends {
  readonly id: string;
  readonly path: Path;
  readonly from: Pool | Actor;
  readonly to: Pool | Actor;
}

const constant = (value: number): Flow => ({ kind: "constant", value });

/** Whether the text is a number, `all`, a percentage, a range or dice. */
export function isLiteralFlow(text: string): boolean {
  return [NUMBER, PERCENT, RANGE, DICE, /^all$/i].some((pattern) => pattern.test(text));
}

export function readFlow(written: string, edge: Ends, context: Context): Flow {
  const text = written.trim();
  const instead = (value: number, code: ProblemCode, why: string): Flow => {
    context.warn(code, `The flow ${quote(text)} ${why}.`, `It counts as ${value}.`);
    return constant(value);
  };
  const numbersOf = (pattern: RegExp): number[] | undefined => {
    const numbers = pattern
      .exec(text)
      ?.slice(1)
      .map((digits) => Number(digits || 1));
    return numbers?.every(Number.isFinite) ? numbers : undefined;
  };

  if (text === "") return constant(1);
  const number = numbersOf(NUMBER);
  if (number) return constant(number[0]);

  const percent = numbersOf(PERCENT);
  if (percent || text.toLowerCase() === "all") {
    if (edge.from.kind === "converter" || edge.to.kind === "converter") {
      return instead(0, "flow-converter", "is no fixed quantity, which a Converter needs");
    }
    if (edge.from.kind === "source") return constant(0);
    if (edge.from.kind === "gate") return constant(percent ? percent[0] / 100 : 1);
    return percent ? { kind: "percent", fraction: percent[0] / 100 } : { kind: "all" };
  }

  const range = numbersOf(RANGE);
  if (range) {
    if (!range.every(Number.isInteger)) return instead(0, "flow-bounds", "needs whole ends");
    return { kind: "range", low: Math.min(...range), high: Math.max(...range) };
  }

  const dice = numbersOf(DICE);
  if (dice) {
    const [count, sides] = dice;
    if (count >= 1 && count <= DICE_MAX && sides >= 1) return { kind: "dice", count, sides };
    return instead(0, "flow-bounds", `needs 1 to ${DICE_MAX} dice of at least one side`);
  }

  if (context.dialect === 3 && text.startsWith("=")) {
    return {
      kind: "formula",
      formula: createFormula(edge.id, { text: text.slice(1), path: edge.path }, context),
    };
  }
  if (context.dialect >= 2 && text.startsWith("@")) {
    const [id, rest] = splitReference(text) ?? [];
    if (id === undefined || rest !== "")
      return instead(0, "flow-ref", "is not exactly one reference");
    const node = context.nodes.get(id);
    if (node?.kind === "parameter") return { kind: "parameter", parameter: node };
    // Lowering knows the other names, such as traits and units, and reports one that is unknown.
    if (context.dialect === 3 && (!node || !isActor(node)))
      return {
        kind: "formula",
        formula: createFormula(edge.id, { text, path: edge.path }, context),
      };
    const wanted = context.dialect === 3 ? "Parameter, Pool or Register" : "Parameter";
    const hint = node ? "" : context.hint(id);
    context.warn(
      "flow-ref",
      `The flow ${quote(text)} names no ${wanted}.${hint}`,
      "It counts as 0.",
    );
    return constant(0);
  }
  return instead(1, "flow-unreadable", `cannot be read (${adviceFor(text)})`);
}

function adviceFor(text: string): string {
  if (/^[\d.]+,[\d,.]+%?$/.test(text))
    return "write decimals with a point, and thousands unseparated";
  if (text.startsWith("@")) return 'references need the schema "loop-studio/graph/2"';
  if (text.startsWith("=")) return 'expressions need the schema "loop-state/graph"';
  return "write it like 3, 0.5, all, 25%, 1-6 or 2d6";
}
