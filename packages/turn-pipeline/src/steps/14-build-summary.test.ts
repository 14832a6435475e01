import { expect, test } from "vitest";
import { after, LIGHT, player, session } from "../testing/toy.ts";

test("the summary has the contract's shape", () => {
  const dressed = player("clothing: { outfit: suit }, inventory: { items: { apple: 2 } }");
  expect(session(dressed).wait().result.state_summary).toMatchObject({
    turn: 1,
    current_node: "hub",
    present_characters: ["player", "ann"],
    time: { day: 1, slot: "day", time_hhmm: "08:02", weekday: "monday" },
    location: { id: "hall", name: "Hall", zone: "home", privacy: "low" },
    meters: {
      player: { money: { value: 50, min: 0, max: 9999, icon: "💵", format: "currency" } },
      ann: { trust: { value: 10 } },
    },
    flags: { lit: { value: false, label: "lit", visible: false } },
    inventory: { player: { apple: 2 } },
    clothing: {
      player: {
        outfit: "suit",
        items: { shirt: "intact", coat: "opened" },
        slot_to_item: { outer: "coat", top: "shirt" },
        slot_state: { outer: "opened", top: "intact" },
      },
    },
    economy: { currency: "dollars", symbol: "$" },
  });
});

test("hidden_until overrides visible, and reveal_when shows a flag", () => {
  const rules = `{ meters: { player: { log: { visible: false }, energy: { visible: false, hidden_until: flags.lit } } },
    flags: { mood: { reveal_when: flags.lit } }, economy: { enabled: false } }`;
  const shown = ({ result: { state_summary: it } }) => [
    Object.keys(it.meters.player),
    it.flags.mood.visible,
    it.economy,
  ];
  expect(shown(session(rules).wait())).toEqual([[], false, undefined]);
  expect(shown(after(LIGHT, rules))).toEqual([["energy"], true, undefined]);
});
