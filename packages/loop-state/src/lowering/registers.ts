// Registers in the program. One that has no value holds NaN, and is a fault only when it is read.
// One that is costly is kept until something that it reads changes, and so is a rule's choice.
import { ProblemError, quote } from "@tickwork/documents";
import { groupBy } from "../collections.ts";
import {
  AGGREGATES,
  callsOf,
  DRAWS,
  type Expression,
  partsOf,
  TOTALS,
} from "../expression/syntax.ts";
import { isFault, withDependencies } from "../graph/formulas.ts";
import type { Formula } from "../graph/plan.ts";
import { LIMITS } from "../limits.ts";
import { add, equal, not, select } from "../program/operations.ts";
import type { Expr, Operation } from "../program/program.ts";
import type { Rule } from "../rules/script.ts";
import type { Lowering } from "./lowering.ts";
import { memberIds, type Places, placesFor } from "./pools.ts";
import { Scope } from "./scope.ts";
import { type Domain, elementOf, keyOf, UNKNOWN, type Value } from "./values.ts";

/** The values of the Registers, other than families, that an expression needs, worked out before it. */
export type Readings = ReadonlyMap<Formula, Value>;

interface Cache {
  readonly values: Places;
  /** A member's kept value is still right while its stamp equals `version`. */
  readonly stamps: Places;
  readonly version: Operation | 1;
  type?: Value;
}

const COSTLY = [
  ...AGGREGATES.filter((name) => name !== "min" && name !== "max"),
  "for",
  "^",
  "pow",
  "exp",
  "ln",
  "log",
  "log10",
  "lookup",
  "interpolate",
];

/** Among a Register's inputs, the number of the step. */
export const STEP = "step()";

export class Registers {
  readonly domains = new Map<Formula, Domain>();
  private readonly model: Lowering;
  private readonly caches = new Map<Formula | Rule, Cache>();
  /** By input, the kept Registers that read it, and whether each member reads only its own. */
  private readers = new Map<string, { register: Formula | Rule; isOwn: boolean }[]>();
  /** While only checking: what each Register turned out to be. */
  private readonly types = new Map<Formula, Value>();
  private depth = 0;

  constructor(model: Lowering) {
    this.model = model;
  }

  members(register: Formula): string[] {
    return memberIds(register.id, this.domains.get(register));
  }

  /** Chooses the Registers to keep. Call it once the families' sets are known. */
  plan(): void {
    const { b, plan, options } = this.model;
    // A diagram works each Register out once a pass anyway, and kept values would multiply exact states.
    if (plan.script.rules.size === 0 || options.purpose === "exact" || options.purpose === "check")
      return;
    const inputs = new Map<Formula | Rule, Map<string, boolean>>();
    for (const register of plan.registers) {
      const { body, each } = register;
      const found = this.inputsOf(isFault(body) ? [] : [body], inputs, each);
      inputs.set(register, found);
      if (
        isFault(register.body) ||
        callsOf(register.body, COSTLY).length === 0 ||
        found.has("total")
      )
        continue;
      const domain = this.domains.get(register);
      this.caches.set(register, {
        values: placesFor(b, domain),
        stamps: placesFor(b, domain),
        version: domain ? b.slot() : 1,
      });
    }
    for (const rule of plan.script.rules.values()) {
      const { each, test, choice } = rule;
      if (!each || !choice || choice.way === "random") continue;
      const read = [each.set, choice.body, ...(test ? [test.body] : [])];
      const found = this.inputsOf(read, inputs);
      const draws = read.some((part) => callsOf(part, Object.keys(DRAWS)).length > 0);
      if (draws || found.has("total")) continue;
      inputs.set(rule, found);
      this.caches.set(rule, {
        values: placesFor(b, undefined),
        stamps: placesFor(b, undefined),
        version: 1,
      });
    }
    const pairs = [...this.caches.keys()].flatMap((register) =>
      [...(inputs.get(register) ?? [])].map(([input, isOwn]) => ({ input, register, isOwn })),
    );
    this.readers = groupBy(pairs, ({ input }) => input);
  }

  private inputsOf(
    expressions: readonly Expression[],
    known: Map<Formula | Rule, Map<string, boolean>>,
    each?: Formula["each"],
  ): Map<string, boolean> {
    const { nodes } = this.model.plan;
    const inputs = new Map<string, boolean>();
    const note = (input: string, isOwn: boolean): unknown =>
      inputs.set(input, isOwn && (inputs.get(input) ?? true));
    const parts = expressions.flatMap((part) => partsOf(part));
    const setText = ({ text, set }: NonNullable<typeof each>): string =>
      text.slice(set.start, set.end);
    const byOwnIndex = new Set(
      parts.flatMap((part) => {
        const [family, key] = part.type === "apply" && part.name === "[]" ? part.operands : [];
        return key?.type === "reference" && key.id === each?.name ? family : [];
      }),
    );
    for (const part of parts) {
      if (part.type === "apply" && part.name === "step") note(STEP, false);
      if (part.type === "apply" && TOTALS.includes(part.name)) note("total", false);
      const node =
        part.type === "reference"
          ? (nodes.get(part.id) ?? nodes.get(part.id.slice(0, part.id.lastIndexOf("."))))
          : undefined;
      if (!node) continue;
      const other = "each" in node ? node.each : undefined;
      const isOwn =
        each !== undefined &&
        other !== undefined &&
        byOwnIndex.has(part) &&
        setText(other) === setText(each);
      if (node.kind === "pool" || node.kind === "family") note(node.id, isOwn);
      if (node.kind === "formula")
        for (const [input, own] of known.get(node) ?? []) note(input, own && isOwn);
    }
    return inputs;
  }

  /** Starts with nothing kept. */
  clear(): void {
    const { b } = this.model;
    for (const [register, { values, stamps, version }] of this.caches) {
      const clear = (member: Expr): void => {
        b.set(stamps(member), 0);
        b.set(values(member), 0);
      };
      if (version !== 1) b.set(version, 1);
      if (version !== 1) b.loop(this.domains.get(register as Formula)?.count ?? 0, clear);
      else clear(0);
    }
  }

  /** Call it when a Pool's member, or the step, has changed. */
  forget(input: string, member: Expr = 0): void {
    const { b } = this.model;
    for (const { register, isOwn } of this.readers.get(input) ?? []) {
      const { stamps, version } = this.caches.get(register) as Cache;
      if (isOwn || version === 1) b.set(stamps(member), 0);
      else b.set(version, add(version, 1));
    }
  }

  /** Works out these Registers and all that they need. A family's members wait until they are read. */
  prepare(registers: readonly Formula[]): Readings {
    if (this.model.options.purpose === "check") return this.types;
    const readings = new Map<Formula, Value>();
    for (const register of withDependencies(registers))
      if (!register.each) readings.set(register, this.value(register, 0, readings));
    return readings;
  }

  /** Finds each Register's problems, once. */
  check(): void {
    for (const register of this.model.plan.registers) {
      const type = this.workOut(register, this.model.b.slot(), this.types);
      this.types.set(register, { ...type, expr: this.model.b.slot() });
    }
  }

  /** NaN if it has none. */
  value(register: Formula, member: Expr, readings: Readings): Value {
    const known = readings.get(register);
    if (known) return known;
    const { b, options } = this.model;
    if (options.purpose === "check") return UNKNOWN;
    const cache = this.caches.get(register);
    if (!cache) return this.workOut(register, member, readings);
    b.when(not(equal(cache.stamps(member), cache.version)), () => {
      cache.type = this.workOut(register, member, readings);
      b.set(cache.values(member), cache.type.expr);
      b.set(cache.stamps(member), cache.version);
    });
    return { ...(cache.type as Value), expr: b.let(cache.values(member)) };
  }

  /** The place of the element that a rule chooses. `choose` works it out, if it may have changed. */
  choiceOf(rule: Rule, choose: () => Expr): Expr {
    const { b } = this.model;
    const cache = this.caches.get(rule);
    if (!cache) return choose();
    b.when(not(cache.stamps(0)), () => {
      b.set(cache.values(0), choose());
      b.set(cache.stamps(0), 1);
    });
    return b.let(cache.values(0));
  }

  /** As results show it: a row as its key, and NaN for text or no value. */
  shown(register: Formula, member: Expr, readings: Readings): Expr {
    const value = this.value(register, member, readings);
    if (value.type === "number") return value.expr;
    const hasValue = this.model.b.let(equal(value.expr, value.expr));
    const key = keyOf({ ...value, expr: this.model.b.let(select(hasValue, value.expr, 0)) });
    return key.type === "number" ? select(hasValue, key.expr, Number.NaN) : Number.NaN;
  }

  private workOut(register: Formula, member: Expr, readings: Readings): Value {
    const { model } = this;
    const { b } = model;
    if (++this.depth > LIMITS.nesting) {
      const message = `${quote(register.id)} lies under more than ${LIMITS.nesting} families of Registers.`;
      throw new ProblemError({ code: "too-large", message, path: register.path });
    }
    const failed = b.variable(0);
    let scope = new Scope(model, "register", {
      readings,
      lenient: { register: register.id, member, failed },
    });
    const domain = this.domains.get(register);
    if (domain && register.each) scope = scope.with(register.each, elementOf(domain, member));
    const value = scope.formula(register);
    this.depth--;
    return { ...value, expr: b.let(select(failed.value, Number.NaN, value.expr)) };
  }
}
