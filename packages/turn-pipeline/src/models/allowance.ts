// What the Checker may change. Unless the game says otherwise, whatever the author's own rules
// decide is left to those rules.
import { type Path, quote } from "@tickwork/documents";
import { remembered } from "../collections.ts";
import type { Meter } from "../content/characters.ts";
import type { Game } from "../content/game.ts";
import type { Allowed } from "../content/model-settings.ts";
import { descend, isGiven } from "../expression/expression.ts";
import type { Goods } from "../rules/goods.ts";
import { clamp } from "../rules/meters.ts";
import { KINDS } from "../state/state.ts";
import type { Refusal } from "../turn/turn.ts";

type Listed = "flags" | "items" | "modifiers" | "places" | "actions" | "endings";
type Switched = "clothing" | "movement" | "memories";

const PLOT_EFFECTS = ["flag_set", "goto", "unlock", "lock"];
const PLOT_HOOKS: readonly unknown[] = ["on_get", "on_lost", "on_enter", "on_exit"];

/** The ids that the Checker may not touch unless the game lists them. */
const reservedIn = remembered((game: Game): Record<Listed, ReadonlySet<string>> => {
  const { effects } = game;
  const locks = effects.flatMap((it) => (it.type === "unlock" || it.type === "lock" ? [it] : []));
  const plotOwners = new Set(
    effects
      .filter(({ type }) => PLOT_EFFECTS.includes(type))
      .map(
        ({ at }) =>
          `${at.slice(
            0,
            Math.max(
              0,
              at.findIndex((key) => PLOT_HOOKS.includes(key)),
            ),
          )}`,
      ),
  );
  const movesPlot = ({ at }: { at: Path }): boolean => plotOwners.has(`${at}`);
  const tested = new Set(
    game.expressions.flatMap(({ syntax }) =>
      [...descend(syntax)].flatMap((it) =>
        it.kind === "constant" ? `${it.value}`.split(".") : [],
      ),
    ),
  );
  const ids = (things: readonly { id: string }[]): string[] => things.map(({ id }) => id);
  const goods = KINDS.flatMap((kind) => game[kind].all as readonly Goods["thing"][]);
  const places = [...game.zones.all, ...game.locations.all];
  return {
    flags: new Set(effects.flatMap((it) => (it.type === "flag_set" ? [it.key] : []))),
    items: new Set(
      ids(goods.filter((it) => tested.has(it.id) || it.locked || isGiven(it) || movesPlot(it))),
    ),
    modifiers: new Set(
      ids(
        game.modifiers.all.filter(
          (it) =>
            isGiven(it) || movesPlot(it) || it.allow_gates.length + it.disallow_gates.length > 0,
        ),
      ),
    ),
    places: new Set([
      ...ids(places.filter(({ access }) => access?.discovered_when)),
      ...locks.flatMap(({ zones, locations }) => [...zones, ...locations]),
    ]),
    actions: new Set([
      ...ids(game.actions.all.filter(({ unlock_when }) => unlock_when)),
      ...locks.flatMap(({ actions }) => actions),
    ]),
    endings: new Set(game.nodes.keys()),
  };
});

function usualStep(
  { min, max, default: start, format, delta_cap_per_turn }: Meter,
  id: string,
): number {
  if (delta_cap_per_turn !== undefined) return delta_cap_per_turn;
  // Money's maximum is often huge, so its range is no guide to how large a change is fair.
  return id === "money" || format === "currency" ? Math.max(1, start / 5) : (max - min) / 5;
}

const barred = (key: string, what: string): string =>
  `The game keeps ${what} from the Checker. To allow it, see models.checker.may_change.${key}.`;

/**
 * Limits that are lifted: all, for a turn that was recorded before there were any, or those on the
 * flags that a scenario's step sets through its mock and then expects.
 */
export type Waiver = "all" | { readonly flags: readonly string[] };

/** The limits on one reply, and how much of them it has used. */
export class Allowance {
  private readonly game: Game;
  private readonly rules: Game["definition"]["models"]["checker"]["may_change"];
  readonly isUnlimited: boolean;
  readonly stagedFlags: readonly string[];
  private readonly moved = new Map<unknown, number>();
  private goodsMoved = 0;

  constructor(game: Game, waiver?: Waiver) {
    this.game = game;
    this.rules = game.definition.models.checker.may_change;
    this.isUnlimited = waiver === "all";
    this.stagedFlags = typeof waiver === "object" && !this.rules.flags ? waiver.flags : [];
  }

  allows(key: Listed, id: string): boolean {
    const allowed: Allowed | undefined = this.rules[key];
    if (this.isUnlimited || allowed === "all") return true;
    return allowed ? allowed.has(id) && allowed.get(id) !== 0 : !reservedIn(this.game)[key].has(id);
  }

  refusal(key: Listed, id: string): Refusal {
    return this.allows(key, id) ? undefined : barred(key, quote(id));
  }

  switchRefusal(key: Switched): Refusal {
    return this.isUnlimited || this.rules[key] ? undefined : barred(key, key);
  }

  /** The most by which a meter may move in one turn. */
  stepOf(who: string, id: string): number {
    const { meters } = this.rules;
    const meter = this.game.characters.at(who).meters.get(id);
    if (this.isUnlimited || meters === "all" || !meter) return Infinity;
    const name = [`${who}.${id}`, id].find((it) => meters?.has(it));
    if (meters && name === undefined) return 0;
    return meters?.get(name as string) ?? usualStep(meter, id);
  }

  /** The part of a change that the meter's step leaves room for. */
  room(who: string, id: string, change: number): number {
    const step = this.stepOf(who, id);
    const used = this.moved.get(`${who}/${id}`) ?? 0;
    return clamp(change, -step - used, step - used);
  }

  spend(who: string, id: string, change: number): void {
    this.moved.set(`${who}/${id}`, (this.moved.get(`${who}/${id}`) ?? 0) + change);
  }

  /** Whether goods that exist may change hands, as they could by a player's own action. */
  allowsTransfer(id: string): boolean {
    return this.rules.items === undefined || this.allows("items", id);
  }

  /** Runs `move` if the counts allow it, and counts the goods if it succeeds. */
  withGoods({ thing }: Goods, count: number, move: () => Refusal): Refusal {
    if (this.isUnlimited) return move();
    const { items, items_per_turn } = this.rules;
    const most = (items === "all" ? undefined : items?.get(thing.id)) ?? Infinity;
    const total = count + (this.moved.get(thing) ?? 0);
    if (total > most) return barred("items", `more than ${most} ${quote(thing.id)} in a turn`);
    if (count + this.goodsMoved > items_per_turn)
      return barred("items_per_turn", `more than ${items_per_turn} items in a turn`);
    const refusal = move();
    if (refusal) return refusal;
    this.moved.set(thing, total);
    this.goodsMoved += count;
    return undefined;
  }
}
