import { didYouMean, type Path, type Problem, quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import { PLAYER } from "../content/characters.ts";
import type { Game } from "../content/game.ts";
import { booleanOf } from "../content/reader.ts";
import { goodsOf } from "../rules/goods.ts";
import { countOf, KINDS } from "../state/state.ts";
import type { Played } from "../steps/15-persist-state.ts";
import { sceneOf } from "../view/view.ts";
import type { Expectation } from "./scenario.ts";

export type Outcome = Pick<Played, "state"> & {
  readonly result: Pick<
    Played["result"],
    "state_summary" | "choices" | "narrative" | "events_fired" | "milestones_reached" | "warnings"
  >;
};

/** PlotPlay never checks these, so files written for it may hold wrong values there. */
const EXTENDED = [
  "time",
  "time_slot",
  "day",
  "modifiers",
  "inventory_contains",
  "inventory_not_contains",
];

export interface Mismatch extends Problem {
  readonly isExtended: boolean;
}

const listed = (ids: readonly string[]): string => ids.map(quote).join(", ") || "none";

export function mismatchesOf(
  game: Game,
  expected: Expectation,
  { state, result }: Outcome,
): Mismatch[] {
  const found: Mismatch[] = [];
  const demand = (isMet: boolean, path: Path, message: string): void => {
    const isExtended = EXTENDED.includes(path[0] as string);
    if (!isMet)
      found.push({ code: "mismatch", message, path: [...expected.at, ...path], isExtended });
  };
  const same = (path: Path, want: unknown, got: unknown): void =>
    demand(
      want === undefined || want === got,
      path,
      `Expected ${quote(want)}, but it is ${quote(got)}.`,
    );
  const among = (path: Path, wanted: readonly string[], got: readonly string[]): void => {
    for (const [i, id] of wanted.entries())
      demand(
        got.includes(id),
        [...path, i],
        `Expected ${quote(id)}, but there are: ${listed(got)}.`,
      );
  };
  const unknown = (path: Path, what: string, name: string, known: Iterable<string>): void =>
    demand(false, path, `The game has no ${what} ${quote(name)}.${didYouMean(name, known)}`);
  const held = (who: string, id: string): number => {
    const inventory = own(state.characters, who)?.inventory;
    return inventory ? countOf(inventory, goodsOf(game, id)?.kind ?? KINDS[0], id) : 0;
  };
  const { location, time, modifiers } = result.state_summary;

  same(["node"], expected.node, state.node);
  same(["location"], expected.location, location.id);
  same(["zone"], expected.zone, location.zone);
  for (const [id, want] of Object.entries(expected.flags)) {
    const got = own(state.flags, id);
    if (got === undefined) unknown(["flags", id], "flag", id, game.flags.keys());
    else same(["flags", id], typeof got === "boolean" ? booleanOf(want) : want, got);
  }
  for (const [name, want] of Object.entries(expected.meters)) {
    const all = Object.entries(state.characters).flatMap(([who, { meters }]) =>
      Object.entries(meters).map(([id, value]) => [`${who}.${id}`, value] as const),
    );
    const meters = new Map<string, number>(all);
    const got = meters.get(name);
    const { min = -Infinity, max = Infinity } =
      typeof want === "number" ? { min: want, max: want } : want;
    const range = min === max ? min : `${min} to ${max}`;
    if (got === undefined) unknown(["meters", name], "meter", name, meters.keys());
    // An author writes 0.3, and should not have to know that 0.1 + 0.2 is a little more.
    else
      demand(
        got >= min - 1e-9 && got <= max + 1e-9,
        ["meters", name],
        `Expected ${range}, but it is ${got}.`,
      );
  }
  for (const [id, want] of Object.entries(expected.inventory)) {
    if (typeof want === "number") same(["inventory", id], want, held(PLAYER, id));
    else if (!game.characters.has(id))
      unknown(["inventory", id], "character", id, game.characters.keys());
    else
      for (const [item, count] of Object.entries(want))
        same(["inventory", id, item], count, held(id, item));
  }
  const enabled = result.choices.filter(({ disabled }) => !disabled).map(({ id }) => id);
  among(["present_characters"], expected.present_characters, state.present);
  among(["choices_available"], expected.choices_available, enabled);
  for (const [i, id] of expected.choices_not_available.entries())
    demand(!enabled.includes(id), ["choices_not_available", i], `${quote(id)} is on offer.`);
  const { title, beats } = sceneOf(game, state.node, state);
  const texts = { narrative: result.narrative, scene: [title, ...beats].join("\n\n") };
  for (const kind of ["narrative", "scene"] as const) {
    const text = texts[kind];
    for (const [i, part] of expected[`${kind}_contains`].entries())
      demand(
        text.includes(part),
        [`${kind}_contains`, i],
        `${quote(part)} is not in ${quote(text)}.`,
      );
    for (const [i, part] of expected[`${kind}_not_contains`].entries())
      demand(
        !text.includes(part),
        [`${kind}_not_contains`, i],
        `${quote(part)} is in the ${kind}.`,
      );
  }
  among(["events_fired"], expected.events_fired, result.events_fired);
  among(["milestones_reached"], expected.milestones_reached, result.milestones_reached);
  among(
    ["warnings"],
    expected.warnings,
    result.warnings.map(({ code }) => code),
  );

  same(["time"], expected.time?.padStart(5, "0"), time.time_hhmm);
  same(["time_slot"], expected.time_slot, time.slot);
  same(["day"], expected.day, time.day);
  for (const [who, ids] of Object.entries(expected.modifiers))
    among(["modifiers", who], ids, own(modifiers, who) ?? []);
  for (const [id, count] of Object.entries(expected.inventory_contains))
    demand(
      held(PLAYER, id) >= count,
      ["inventory_contains", id],
      `Expected at least ${count}, but it is ${held(PLAYER, id)}.`,
    );
  for (const [id, count] of Object.entries(expected.inventory_not_contains))
    demand(
      held(PLAYER, id) < count,
      ["inventory_not_contains", id],
      `Expected fewer than ${count}, but it is ${held(PLAYER, id)}.`,
    );
  return found;
}
