import { type ProblemCode, quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import type { Game } from "../content/game.ts";
import { KINDS } from "../state/state.ts";
import { descend, type Expression } from "./expression.ts";
import { callFault, FUNCTIONS, NAMED, type Parameter } from "./functions.ts";
import type { Syntax } from "./parse.ts";
import type { Value } from "./values.ts";

/** What can stand under a path: nothing, the entries of a list, or named members. */
type Shape = "scalar" | "list" | Members;

interface Members {
  keys(): Iterable<string>;
  get(key: string): Shape | undefined;
}

function membersOf<Entity>(
  entities: ReadonlyMap<string, Entity>,
  shapeOf: (entity: Entity) => Shape = () => "scalar",
): Members {
  return {
    keys: () => entities.keys(),
    get: (key) => (entities.has(key) ? shapeOf(entities.get(key) as Entity) : undefined),
  };
}

const fields = (shapes: Record<string, Shape>): Members => new Map(Object.entries(shapes));
const scalars = (names: readonly string[]): Members =>
  new Map(names.map((name) => [name, "scalar" as const]));

function shapeOf(game: Game): Members {
  const { characters } = game;
  const inventory = fields(
    Object.fromEntries(KINDS.map((kind) => [kind, membersOf<unknown>(game[kind])])),
  );
  return fields({
    time: scalars(["day", "slot", "time_hhmm", "weekday"]),
    turn: "scalar",
    node: scalars(["id"]),
    location: scalars(["id", "name", "zone", "privacy"]),
    flags: membersOf(game.flags),
    meters: membersOf(characters, ({ meters }) => membersOf(meters)),
    gates: membersOf(characters, ({ gates }) => scalars(gates.map(({ id }) => id))),
    characters: "list",
    present: "list",
    modifiers: membersOf(characters, () => "list"),
    inventory: membersOf(characters, () => inventory),
    clothing: membersOf(characters, () =>
      fields({ outfit: "scalar", items: membersOf(game.clothing) }),
    ),
    arcs: membersOf(game.arcs, () => fields({ stage: "scalar", history: "list" })),
    discovered: fields({ zones: "list", locations: "list" }),
    unlocked: fields({ actions: "list", endings: "list" }),
  });
}

const OUTCOMES = {
  condition: "cannot be worked out",
  text: "is printed as typed",
  amount: "is no number and no expression",
};

type Role = keyof typeof OUTCOMES;

export interface Doubt {
  readonly code: ProblemCode;
  readonly message: string;
  readonly name?: string;
  readonly known?: Iterable<string>;
}

/** Gives a function that finds what is wrong with an expression, without running it. */
export function linter(game: Game): (expression: Expression, role: Role) => Doubt[] {
  const shape = shapeOf(game);

  function* pathDoubts(
    text: string,
    keys: readonly (Value | undefined)[],
    isPrinted = false,
  ): Iterable<Doubt> {
    let here: Shape = shape;
    for (const key of keys) {
      if (key === undefined || (here === "list" && typeof key === "number")) return;
      const next: Shape | undefined = typeof here === "string" ? undefined : here.get(`${key}`);
      if (next === undefined) {
        const message = `The path ${text} cannot exist${isPrinted ? "" : ", so it is always null"}.`;
        const known = typeof here === "string" ? [] : [...here.keys()];
        yield { code: "unknown-path", message, name: `${key}`, known };
        return;
      }
      here = next;
    }
    if (isPrinted && typeof here !== "string") {
      const message = `${text} is a group of values, so it is printed as typed. Name one of: ${[...here.keys()].slice(0, 10).join(", ")}.`;
      yield { code: "unknown-path", message };
    }
  }

  function* argumentDoubts(call: string, parameter: Parameter, name: string): Iterable<Doubt> {
    if (parameter === "path") yield* pathDoubts(name, name.split("."));
    if (parameter === "path" || parameter === "any") return;
    const groups = {
      character: ["characters"],
      goods: KINDS,
      place: ["zones", "locations"],
      named: NAMED,
    } as const;
    const kinds = own<readonly (typeof groups)[keyof typeof groups][number][]>(groups, parameter);
    const indexes = (kinds ?? [parameter as "items"]).map((kind) => game[kind]);
    if (indexes.some((index) => index.has(name))) return;
    const isName = parameter === "named";
    const message = isName
      ? `${call} has no value: no character, place or item has the id ${quote(name)}.`
      : `${call} is always false: ${quote(name)} is not among the ${(kinds ?? [parameter]).join(" or ")}.`;
    const known = (isName ? indexes : indexes.slice(0, 1)).flatMap((index) => [...index.keys()]);
    yield { code: "unknown-path", message, name, known };
  }

  function* doubtsOf({ text, syntax, fault }: Expression, role: Role): Iterable<Doubt> {
    const invalid = (reason: string): Doubt => ({
      code: "bad-expression",
      message: `${quote(text)} ${OUTCOMES[role]}: ${reason}.`,
    });
    if (fault !== undefined) yield invalid(fault);
    if (role === "amount" && syntax?.kind === "constant" && typeof syntax.value !== "number")
      yield invalid("it never gives a number");
    for (const each of descend(syntax)) {
      const values = each.parts.map(constantOf);
      if (each.kind === "path")
        yield* pathDoubts(each.text, [each.name, ...values], each === syntax && role === "text");
      if (each.kind !== "call") continue;
      const reason = callFault(each.name, values.length);
      if (reason !== undefined) yield invalid(reason);
      else
        for (const [i, parameter] of FUNCTIONS[each.name].parameters.entries())
          if (typeof values[i] === "string") yield* argumentDoubts(each.text, parameter, values[i]);
    }
  }

  return (expression, role) => [...doubtsOf(expression, role)];
}

function constantOf(syntax: Syntax): Value | undefined {
  return syntax.kind === "constant" ? syntax.value : undefined;
}
