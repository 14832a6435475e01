import fc from "fast-check";
import { expect, test } from "vitest";
import { captureSave, narrateTurn, restoreSave } from "../index.ts";
import { ann, node, player, Session, session, toy } from "../testing/toy.ts";
import { REPLY_KEYS } from "./checker-entries.ts";

const SETTING = [
  player(
    "inventory: { items: { apple: 2 }, clothing: { coat: 1 } }, clothing: { items: { shirt: intact } }",
  ),
  ann("shop: { name: S, inventory: { items: { key: 1 } } }"),
  "{ modifiers: { library: [{ id: m, mixins: [Giddy.], dialogue_style: Fast. }] }, actions: [{ id: a, prompt: A }] }",
  "models: { checker: { may_change: { endings: all } } }",
];
const game = toy(...SETTING);
const checked = (reply) => new Session(game).checked(reply);
const rulesOf = ({ state }) => ({ ...state, narratives: [] });
const untouched = rulesOf(new Session(game).wait());

async function briefs(it, fields = {}) {
  const seen = {};
  const hear = (role, reply) => (brief) => {
    seen[role] = brief;
    return reply;
  };
  const models = {
    writer: { write: hear("writer", "Prose.") },
    checker: { check: hear("checker", {}) },
  };
  await narrateTurn(it.game, it.state, { action_type: "start", ...fields }, models);
  return seen;
}

test("the Writer is told the scene, and a card for each one present", async () => {
  const it = session(
    ...SETTING,
    node("hub", "beats: [A beat.], narration: { tense: past }"),
    ann(
      "appearance: Tall., dialogue_style: Slow., meters: { trust: { thresholds: { wary: { min: 0, max: 10 } } } }, gates: [{ id: g, when: always, acceptance: Will. }, { id: h, when: never, refusal: Will not. }]",
    ),
  ).checked({
    modifiers: { add: [{ modifier: "m", target: "ann" }] },
    character_memories: { ann: "Met." },
  });
  expect((await briefs(it)).writer).toMatchObject({
    narration: { pov: "second", tense: "past", paragraphs: "2-3" },
    node: { id: "hub", beats: ["A beat."] },
    recent_narratives: ["Prose."],
    inventory: { items: { apple: 2 } },
    characters: [
      { id: "player", appearance: "Shirt" },
      {
        appearance: "Tall.",
        dialogue_style: "Fast.",
        mixins: ["Giddy."],
        memories: ["Met."],
        meters: { trust: { value: 10, label: "wary" } },
        behaviour: ["Will.", "Will not."],
      },
    ],
  });
});

test("no model is asked on skip_ai or a deterministic action", async () => {
  expect(await briefs(session(), { skip_ai: true })).toEqual({});
  expect(await briefs(session(), { action_type: "goto", location: "yard" })).toEqual({});
});

test("a summary is asked for on the third AI turn since the last one", async () => {
  const wants = async (it) => (await briefs(it)).checker.wants_summary;
  const it = session().wait().go("yard");
  expect([
    await wants(it),
    await wants(it.wait()),
    await wants(it.checked({ narrative_summary: "So far." })),
  ]).toEqual([false, true, false]);
  expect(it.state.narrative_summary).toBe("So far.");
});

test("prose loses its control codes", () => {
  expect(session().wait({ writer: "a\u001b[2J\u009b\r\u202eb\nc" }).result.narrative).toBe(
    "a[2Jb\nc",
  );
});

test.each([
  [{ meters: { ann: { trust: 2 } } }, 12],
  [{ meters: { "ann.trust": "-3" } }, 7],
  [{ meters: { ann: { trust: "=13" } } }, 13],
  [{ meters: { ann: { trust: "=100" } } }, 15],
  [{ meters: { ann: [{ meter: "trust", value: 2, operation: "divide" }] } }, 5],
  [{ meters: {}, meter_changes: { ann: { trust: 1 } } }, 11],
  [{ meters: { "ann.trust": 2 }, meter_changes: { ann: { trust: 1 } } }, 12],
])("%j makes a trust of 10 %i", (reply, trust) => {
  expect(checked(reply).ann.meters.trust).toBe(trust);
});

test("the Checker shares the turn's cap with the author", () => {
  const it = session(
    node("hub", "on_enter: [{ type: meter_change, target: ann, meter: trust, op: add, value: 4 }]"),
  );
  expect(it.checked({ meters: { "ann.trust": 4 } }).ann.meters.trust).toBe(15);
});

const you = (fields) => ({ characters: { player: fields } });
const apples = (apple, more) => you({ inventory: { items: { apple } }, ...more });

test.each([
  [{ flags: { lit: true } }, { flags: { lit: true } }],
  [{ flags: [{ key: "score", value: 3 }] }, { flags: { score: 3 } }],
  [{ flag_changes: { mood: "cross" } }, { flags: { mood: "cross" } }],
  [{ inventory: [{ op: "add", item: "apple", to: "player", count: 2 }] }, apples(4)],
  [{ inventory: [{ op: "remove", item: "apple", from: "player" }] }, apples(1)],
  [{ inventory: [{ op: "take", item: "apple" }] }, apples(3)],
  [
    { inventory: [{ op: "drop", item: "apple" }] },
    { locations: { hall: { inventory: { items: { apple: 4 } } } } },
  ],
  [{ inventory: [{ op: "give", item: "apple", owner: "player", to: "ann" }] }, apples(1)],
  [
    { inventory: [{ op: "purchase", item: "key", seller: "ann", price: 9 }] },
    you({ meters: { money: 41 } }),
  ],
  [
    { inventory: [{ op: "sell", item: "apple", buyer: "ann" }] },
    apples(1, { meters: { money: 52 } }),
  ],
  [{ inventory_changes: { player: { apple: -1 } } }, apples(1)],
  [
    { clothing: [{ target: "player", type: "put_on", item: "coat" }] },
    you({ worn: { coat: "intact" } }),
  ],
  [
    { clothing: [{ character: "player", type: "take_off", item: "shirt" }] },
    you({ worn: { shirt: "removed" } }),
  ],
  [
    { clothing: [{ character: "player", slot: "top", state: "opened" }] },
    you({ worn: { shirt: "opened" } }),
  ],
  [{ clothing_changes: { player: { shirt: "displaced" } } }, you({ worn: { shirt: "displaced" } })],
  [
    { movement: [{ type: "move", direction: "north", with: ["ann"] }] },
    { location: "yard", companions: ["ann"], minute: 490 },
  ],
  [{ movement: [{ type: "move_to", location: "attic" }] }, { location: "attic" }],
  [
    { movement: [{ type: "travel_to", location: "wood", method: "bus" }] },
    { location: "wood", minute: 485 },
  ],
  [
    { modifiers: { add: [{ modifier: "m", target: "player", duration: 9 }] } },
    you({ modifiers: [{ minutes: 7 }] }),
  ],
  [
    {
      modifiers: {
        add: [{ modifier: "m", target: "player" }],
        remove: [{ modifier: "m", target: "player" }],
      },
    },
    you({ modifiers: [] }),
  ],
  [
    { discoveries: { actions: ["a"], endings: ["end"] } },
    { unlocked: { actions: ["a"], endings: ["end"] } },
  ],
  [
    { discoveries: { locations: ["attic"] } },
    { discovered: { locations: expect.arrayContaining(["attic"]) } },
  ],
])("%j applies", (reply, state) => {
  const it = checked(reply);
  expect([it.warnings, it.state]).toMatchObject(["", state]);
});

test.each([
  '{"__proto__": {"polluted": 1}}',
  '{"flags": {"__proto__": {"polluted": 1}}}',
  '{"meters": {"__proto__": {"polluted": 1}}}',
  '{"meters": {"ann": {"constructor": 1}}}',
  '{"meters": {"ann.trust": 1e999}}',
  '{"meters": {"ann.trust": true}}',
  '{"flags": {"mood": "glad"}}',
  '{"inventory": [{"op": "purchase", "item": "key", "seller": "ann", "price": -5}]}',
  '{"inventory": [{"op": "purchase", "item": "key"}]}',
  '{"inventory": [{"op": "add", "item": "apple", "to": "player", "count": 1e30}]}',
  '{"movement": [{"type": "move_to", "location": "wood"}]}',
  '{"modifiers": {"player": ["m"]}}',
  '{"discoveries": {"endings": ["next"]}}',
  '{"character_memories": {"player": "x"}}',
  '{"time": 60}',
  '{"node_transition": "end"}',
  "[]",
  `{"flags": ${"[".repeat(5000)}${"]".repeat(5000)}}`,
  JSON.stringify({ character_memories: { ann: Array(501).fill("x") } }),
])("hostile reply %# changes nothing, and warns", (checker) => {
  const it = new Session(game).wait({ writer: "Prose.", checker });
  expect([rulesOf(it), it.result.warnings.length, {}.polluted]).toEqual([untouched, 1, undefined]);
});

test("a bad entry leaves the rest to apply, but a verdict of unsafe stops all", () => {
  expect(checked({ flags: { nope: 1, lit: true } }).state.flags.lit).toBe(true);
  const it = checked({
    flags: { lit: true },
    safety: { ok: false, reason: "Why.", violations: ["v"] },
  });
  expect([rulesOf(it), it.result.safety]).toEqual([
    untouched,
    { ok: false, reason: "Why.", violations: ["v"] },
  ]);
});

test("no reply can throw, or leave a state that does not save and load", () => {
  const word = fc.constantFrom(
    ..."player ann trust apple coat m op item target value meter add give __proto__".split(" "),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      word,
      fc.double(),
      fc.constant(null),
      fc.array(tie("value")),
      fc.dictionary(word, tie("value")),
    ),
  }));
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...REPLY_KEYS), value, { maxKeys: 3 }), (reply) => {
      const { state } = checked(reply);
      expect(restoreSave(game, JSON.parse(JSON.stringify(captureSave(game, state)))).state).toEqual(
        state,
      );
    }),
  );
});
