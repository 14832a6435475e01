import { PLAYER } from "../content/characters.ts";
import { DIRECTIONS } from "../content/fields.ts";
import { fill } from "../expression/template.ts";
import { narrationOf } from "../models/briefs.ts";
import { goodsOf } from "../rules/goods.ts";
import { moneyText } from "../rules/money.ts";
import { wayTowards } from "../rules/movement.ts";
import { totalOf } from "../rules/shops.ts";
import type { State } from "../state/state.ts";
import type { CheckedAction } from "../turn/action.ts";
import { dealOf, offeredAs, wearableOf } from "../turn/targets.ts";
import { glance, type Scope, type Turn } from "../turn/turn.ts";

const SUBJECTS: Record<string, string> = { first: "I", second: "You", third: "The player" };

/** It looks ahead for names and prices, but with a copy of the generator, so it shifts no draw. */
export function formatAction(turn: Turn, action: CheckedAction): void {
  const [verb, rest] = phraseOf(glance(turn.game, turn.state, turn.rng), turn.before, action);
  const { pov } = narrationOf(turn);
  const ending = pov !== "third" ? "" : verb.endsWith("o") ? "es" : "s";
  turn.summary = `${SUBJECTS[pov]} ${verb}${ending}${rest}`;
}

function phraseOf(
  scope: Scope,
  before: State,
  action: CheckedAction,
): [verb: string, rest: string] {
  const { game, state } = scope;
  const thing = (id: string): string => goodsOf(game, id)?.thing.name ?? id;
  const place = (id: string): string => game.locations.get(id)?.name ?? id;
  const person = (id: string): string => game.characters.get(id)?.name ?? id;
  const party = (ids?: readonly string[] | null): string => {
    const names = ids?.filter((id) => id !== PLAYER).map(person);
    return names?.length ? ` with ${names.join(" and ")}` : "";
  };
  switch (action.action_type) {
    case "start":
      return ["look", " around"];
    case "say":
      return ["say", `: '${action.action_text}'`];
    case "do":
      return ["act", `: ${action.action_text}`];
    case "choice": {
      const { choice_id } = action;
      const offer = offeredAs(game, state, choice_id);
      // As the player saw it, before this turn began.
      return [
        "choose",
        `: '${offer ? fill(glance(game, before), offer.choice.prompt) : choice_id}'`,
      ];
    }
    case "use":
      return ["use", ` ${thing(action.item_id)}`];
    case "give":
      return ["give", ` ${thing(action.item_id)} to ${person(action.target)}`];
    case "move": {
      const to = place(wayTowards(scope, action.direction)?.to ?? state.location);
      return ["move", ` ${DIRECTIONS[action.direction]} to ${to}${party(action.with_characters)}`];
    }
    case "goto":
      return ["go", ` to ${place(action.location)}${party(action.with_characters)}`];
    case "travel": {
      const method = action.extra?.method ? ` (${action.extra.method})` : "";
      return ["travel", ` to ${place(action.location)}${party(action.with_characters)}${method}`];
    }
    case "shop_buy":
    case "shop_sell": {
      const deal = dealOf(game, action);
      const goods = ` ${deal?.count}x ${thing(action.item_id)}`;
      const total = moneyText(game, deal ? totalOf(scope, deal) : 0);
      if (action.action_type === "shop_buy") return ["purchase", `${goods} (costs ${total})`];
      return ["sell", `${goods} (for ${total})`];
    }
    case "inventory":
      return [action.extra.op, ` ${action.extra.count ?? 1}x ${thing(action.item_id)}`];
    case "clothing": {
      const { op, condition } = action.extra;
      const name = wearableOf(game, action.item_id)?.thing.name;
      if (op === "state") return ["adjust", ` ${name} (${condition})`];
      return op === "put_on" ? ["put", ` on ${name}`] : ["take", ` off ${name}`];
    }
  }
}
