import { didYouMean, quote } from "@tickwork/documents";
import { own, type Table } from "../collections.ts";
import { roundHalfUp } from "../rules/calendar.ts";
import { moneyText } from "../rules/money.ts";
import { type CharacterState, countOf, isWorn, KINDS, type Kind } from "../state/state.ts";
import { drawFraction, type Scope } from "../turn/turn.ts";
import { ROOTS, readPath } from "./paths.ts";
import { ExpressionFault, isTrue, numeric, type Value } from "./values.ts";

/** What an argument names, so that a load can tell a mistyped id. */
export type Parameter = "character" | "goods" | Kind | "place" | "named" | "path" | "any";

interface Builtin {
  readonly parameters: readonly Parameter[];
  /** The fewest and most arguments, where that is not the number of parameters. */
  readonly range?: readonly [number, number];
  readonly call: (scope: Scope, values: readonly Value[]) => Value;
}

function ofCharacter(
  parameter: Parameter,
  test: (character: CharacterState, id: string, scope: Scope) => boolean,
): Builtin {
  return {
    parameters: ["character", parameter],
    call(scope, [who, id]) {
      const character = typeof who === "string" && own(scope.state.characters, who);
      return character && typeof id === "string" ? test(character, id, scope) : false;
    },
  };
}

const holder = (kind: Kind): Builtin =>
  ofCharacter(kind, ({ inventory }, id) => countOf(inventory, kind, id) > 0);

function extreme(pick: (a: number, b: number) => number): Builtin {
  return {
    parameters: [],
    range: [1, Infinity],
    call(_, values) {
      const numbers = values.length === 1 ? values[0] : values;
      if (!Array.isArray(numbers) || numbers.length === 0)
        throw new ExpressionFault("min and max take two or more numbers, or a list of them");
      return numbers.map(numeric).reduce((a, b) => pick(a, b));
    },
  };
}

export const NAMED = ["characters", "locations", "zones", ...KINDS] as const;

export const FUNCTIONS: Table<Builtin> = {
  has: ofCharacter("goods", ({ inventory }, id) =>
    KINDS.some((kind) => countOf(inventory, kind, id) > 0),
  ),
  has_item: holder("items"),
  has_clothing: holder("clothing"),
  has_outfit: holder("outfits"),
  wears: ofCharacter("clothing", isWorn),
  wears_outfit: ofCharacter("outfits", ({ outfit }, id) => outfit === id),
  knows_outfit: ofCharacter(
    "outfits",
    ({ inventory, outfit_locks }, id) =>
      countOf(inventory, "outfits", id) > 0 || own(outfit_locks, id) === false,
  ),
  can_wear_outfit: ofCharacter("outfits", ({ inventory }, id, { game }) => {
    const pieces = game.outfits.get(id)?.items;
    return !!pieces && Object.keys(pieces).every((it) => countOf(inventory, "clothing", it) > 0);
  }),
  npc_present: {
    parameters: ["character"],
    call: ({ state }, [id]) => state.present.includes(id as string),
  },
  discovered: {
    parameters: ["place"],
    call: ({ state: { discovered } }, [id]) =>
      discovered.zones.includes(id as string) || discovered.locations.includes(id as string),
  },
  unlocked: {
    parameters: ["any", "any"],
    call: ({ state }, [kind, id]) =>
      (kind === "action" || kind === "ending") && state.unlocked[`${kind}s`].includes(id as string),
  },
  rand: { parameters: ["any"], call: (scope, [chance]) => numeric(chance) > drawFraction(scope) },
  min: extreme(Math.min),
  max: extreme(Math.max),
  abs: { parameters: ["any"], call: (_, [x]) => Math.abs(numeric(x)) },
  clamp: {
    parameters: ["any", "any", "any"],
    call: (_, [x, low, high]) => Math.max(numeric(low), Math.min(numeric(x), numeric(high))),
  },
  floor: { parameters: ["any"], call: (_, [x]) => Math.floor(numeric(x)) },
  ceil: { parameters: ["any"], call: (_, [x]) => Math.ceil(numeric(x)) },
  round: { parameters: ["any"], call: (_, [x]) => roundHalfUp(numeric(x)) },
  if: { parameters: ["any", "any", "any"], call: (_, [test, a, b]) => (isTrue(test) ? a : b) },
  money: { parameters: ["any"], call: ({ game }, [x]) => moneyText(game, numeric(x)) },
  name: {
    parameters: ["named"],
    call({ game }, [id]) {
      if (id === null) return null;
      const named = NAMED.map((kind) => game[kind].get(id as string)).find(Boolean);
      if (!named) throw new ExpressionFault(`no character, place or item is called ${quote(id)}`);
      return named.name;
    },
  },
  get: {
    parameters: ["path", "any"],
    range: [1, 2],
    call(scope, [path, fallback = null]) {
      if (typeof path !== "string") throw new ExpressionFault("get takes a path in quotes");
      const [root, ...keys] = path.split(".");
      return readPath(scope, own(ROOTS, root), keys) ?? fallback;
    },
  },
};

/** Why a call cannot be made, if it cannot. */
export function callFault(name: string, count: number): string | undefined {
  const builtin = own(FUNCTIONS, name);
  if (!builtin) {
    const hint = didYouMean(name, Object.keys(FUNCTIONS)).trim();
    return `there is no function ${quote(name)}${hint && ` (${hint})`}`;
  }
  const [least, most] = builtin.range ?? [builtin.parameters.length, builtin.parameters.length];
  if (count >= least && count <= most) return undefined;
  return `${name} cannot take ${count} argument${count === 1 ? "" : "s"}`;
}
