import { type ProblemCode, quote } from "@tickwork/documents";
import type { Comparison } from "../expression/syntax.ts";
import { splitReference } from "../expression/tokens.ts";
import type { EdgeFields } from "./file.ts";
import type { Context } from "./flow.ts";
import {
  type Activator,
  type Actor,
  isRouter,
  type Label,
  type Pool,
  type StateEdge,
} from "./plan.ts";

type Fields = Extract<EdgeFields, { kind: "state" }>;

interface Ends {
  readonly id: string;
  readonly from: Pool | Actor;
  readonly to: Pool | Actor;
}

/** An invalid state edge gives one diagnostic and no edge: it never runs on a guess. */
export function readStateEdge(fields: Fields, ends: Ends, context: Context): StateEdge | undefined {
  const drop = (code: ProblemCode, why: string): undefined => {
    context.warn(code, why, "The edge does nothing.");
  };
  switch (fields.mode) {
    case "trigger":
      return { mode: "trigger", ...ends, delay: readDelay(fields.delay ?? 0, context) };
    case "activator":
      return readActivator(fields.expr, ends, context, drop);
    case "label":
      return readLabel(fields, ends, drop);
    default:
      return drop(
        "state-mode",
        `The mode ${quote(fields.mode)} is none of trigger, activator and label.`,
      );
  }
}

type Drop = (code: ProblemCode, why: string) => undefined;

function readDelay(delay: unknown, context: Context): number {
  if (typeof delay === "number" && Number.isInteger(delay) && delay >= 0) return delay;
  context.warn(
    "trigger-delay",
    `The delay ${quote(delay)} is no whole number from 0.`,
    "It counts as 0.",
  );
  return 0;
}

function readActivator(
  text: string,
  ends: Ends,
  context: Context,
  drop: Drop,
): Activator | undefined {
  const { from } = ends;
  if (from.kind !== "pool") return drop("activator-source", "An activator must start at a Pool.");
  const [, comparison, operand = ""] = /^([<>=!]=|[<>])\s*(.*)$/s.exec(text.trim()) ?? [];
  const edge = { mode: "activator", ...ends, from, comparison: comparison as Comparison } as const;
  if (/^-?\d+(\.\d+)?$/.test(operand) && Number.isFinite(Number(operand))) {
    return { ...edge, threshold: { offset: Number(operand) } };
  }

  const [id, rest = ""] = (context.dialect >= 2 ? splitReference(operand) : undefined) ?? [];
  const shift = /^(?:([+-])\s*(\d+))?$/.exec(rest.trim());
  const offset = shift?.[1] ? Number(shift[1] + shift[2]) : 0;
  if (id === undefined || !shift || !Number.isSafeInteger(offset)) {
    const examples = context.dialect >= 2 ? '">= 5" or "< @ceiling - 1"' : '">= 5"';
    return drop(
      "activator-expr",
      `The test ${quote(text)} cannot be read: write it like ${examples}.`,
    );
  }
  const parameter = context.nodes.get(id);
  if (parameter?.kind === "parameter") return { ...edge, threshold: { parameter, offset } };
  const hint = parameter ? "" : context.hint(id);
  context.warn("activator-ref", `${quote(id)} is no Parameter.${hint}`, "The test never holds.");
  return edge;
}

function readLabel({ timing, when, expr }: Fields, ends: Ends, drop: Drop): Label | undefined {
  const { from, to } = ends;
  const afterPull = timing === "afterPull";
  if (timing !== undefined && !afterPull) {
    return drop("label-timing", `The timing ${quote(timing)} is neither phase0 nor afterPull.`);
  }
  if (afterPull ? when !== "source-fired" : when !== undefined) {
    return drop(
      "label-when",
      `${when === undefined || when === "source-fired" ? "" : `The "when" ${quote(when)} is not supported. `}The timing "afterPull" and the "when" "source-fired" go together, and only together.`,
    );
  }
  if (afterPull ? !isRouter(from) : from.kind !== "pool") {
    const why = afterPull
      ? "An afterPull label must start at a Gate, Converter, Drain or End."
      : "A label must start at a Pool, unless its timing is afterPull.";
    return drop("label-source", why);
  }
  if (to.kind !== "pool") return drop("label-target", "A label must end at a Pool.");
  const [, operator, written] = /^([-+=])\s*(S|\d+(?:\.\d+)?)$/.exec(expr.trim()) ?? [];
  const operand = written === "S" && !afterPull ? "source" : Number(written);
  if (operand !== "source" && !Number.isFinite(operand)) {
    const examples = afterPull ? '"+1", "-2" or "=0"' : '"+1", "=0" or "-S"';
    return drop(
      "label-expr",
      `The change ${quote(expr)} cannot be read: write it like ${examples}.`,
    );
  }
  return { mode: "label", ...ends, to, operator: operator as Label["operator"], operand };
}
