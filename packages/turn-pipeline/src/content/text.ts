// The fields that can hold values of the state: texts, beats and the amounts of effects.
import type { Path } from "@tickwork/documents";
import * as z from "zod";
import { isTable } from "../collections.ts";
import { type Expression, expressionOf } from "../expression/expression.ts";
import type { Beat } from "../expression/template.ts";
import { CONDITION, entity, mayHaveCondition, prose, unbraced } from "./fields.ts";
import { hooked, type Reader } from "./reader.ts";

const conditional = entity({ text: prose, ...CONDITION }, mayHaveCondition);

function readBeat(given: unknown, at: Path, reader: Reader): Beat {
  const raw = unbraced(given);
  if (isTable(raw) && !Object.hasOwn(raw, "text")) {
    const message = 'Expected text, or {text, when}. Put a beat in quotes if it holds ": ".';
    reader.findings.error("bad-field", message, at);
  }
  const beat = isTable(raw)
    ? reader.read(conditional, raw, at)
    : { text: reader.read(prose, raw, at), when_all: [], when_any: [], at };
  reader.beats.push(beat);
  return beat;
}

const beat = hooked(z.union([z.string(), conditional]), { instead: readBeat });

/** Beats in a list, or one alone. */
export const BEATS = hooked(z.union([z.array(beat), beat]), {
  instead: (raw, at, reader) =>
    Array.isArray(raw)
      ? raw.map((each, i) => readBeat(each, [...at, i], reader))
      : [readBeat(raw, at, reader)],
}).prefault([]) as unknown as z.ZodType<readonly Beat[], unknown>;

/** An expression that stands where a number would, with or without braces round it. */
export class Formula {
  readonly expression: Expression;

  constructor(source: string, at: Path) {
    this.expression = expressionOf(source.trim().replace(/^\{(.*)\}$/s, "$1"), at, "value");
  }
}

/** A number, or a formula for one. Reading an effect moves its formulas out of these fields. */
export function amount<Schema extends z.ZodType<number>>(number: Schema): Schema {
  return hooked(z.union([number, z.string()]), {
    instead(given, at, reader) {
      const raw = unbraced(given);
      return typeof raw === "string" ? new Formula(raw, at) : reader.read(number, raw, at);
    },
  }) as unknown as Schema;
}
