import { expect, test } from "vitest";
import { after, change, player } from "../testing/toy.ts";
import { glance } from "../turn/turn.ts";
import { evaluate, expressionOf } from "./expression.ts";

const { game, state } = after(
  [
    "{ type: unlock, endings: [end], outfits: [suit], character: ann }",
    "{ type: apply_modifier, target: ann, modifier_id: m }",
  ],
  player(
    "clothing: { outfit: suit, items: { shirt: removed } }, inventory: { items: { apple: 2 } }",
  ),
  "modifiers: { library: [{ id: m }] }",
  "arcs: [{ id: a, title: A, stages: [{ id: s, title: S, when: always }] }]",
);
const valueOfText = (text) => evaluate(glance(game, state), expressionOf(text, []));
const rows = (text) => text.trim().split(/\s*[\n;]\s*/);

test.each(
  rows(String.raw`
    ALWAYS; TRUE; 1 + 2 * 3 == 7; (1 + 2) * 3 == 9; 7 / 2 == 3.5; 8 - 3 - 2 == 3; --1 == 1
    1 < 2 < 3; not 1 == 2; true or false and false; true == 1; False == 0; None == null; "1" != 1
    'it\'s' == "it's"; "a" < "b"; [1, [2]] == [1, [2]]; [1, 2][-1] == 2; (0 or "x") == true
    "ell" in "hello"; 3 not in [1, 2]; "lit" in flags; true or 1 / 0; not (false and 1 / 0)
    flags.nothing == null; a.b.c == null; present.length == null; flags.__proto__ == null; flags["constructor"] == null
    time.day == 1 and time.slot == "day" and time.time_hhmm == "08:05" and time.weekday == "monday"
    turn == 1 and node.id == "hub"; [location.id, location.zone, location.privacy] == ["hall", "home", "low"]
    meters.ann.trust == 10; present == ["player", "ann"]; "ann" in characters; modifiers.ann == ["m"]
    inventory.player.items.apple == 2; inventory.player.items.key == null; inventory.player.outfits.suit == 1
    inventory.player.items.key == 0; inventory.player.items.key < 1; inventory.player.items.key + 1 == 1; not inventory.player.items.key != null
    clothing.player.outfit == "suit"; clothing.player.items.coat == "opened"
    arcs.a.stage == "s"; arcs.a.history == ["s"]; "wild" in discovered.zones; unlocked.endings == ["end"]
    has("player", "coat"); has_item("player", "apple"); has_clothing("player", "shirt"); has_outfit("player", "suit")
    wears("player", "coat"); wears_outfit("player", "suit"); knows_outfit("ann", "suit"); can_wear_outfit("player", "suit")
    npc_present("ann"); discovered("wild"); discovered("yard"); unlocked("ending", "end"); rand(1)
    min(3, 1, 2) == 1; max([1, 5]) == 5; abs(-2) == 2; clamp(9, 0, 5) == 5
    get("meters.ann.trust") == 10; get("flags.no", 4) == 4; get("flags.score", 4) == 0
  `),
)("%s is true", (text) => expect(valueOfText(text)).toBe(true));

test.each(
  rows(`
    Never; 3 > 2 > 2; null < 1; null >= null; null in [null]; 1 not in null; null not in [1]; null == 0; "" == false
    not not []; not not inventory.ann.items; not not ""; has_item("player", "coat"); has("nobody", "apple")
    wears("player", "shirt"); can_wear_outfit("ann", "suit"); discovered("attic"); unlocked("item", "end"); rand(0)
  `),
)("%s is false", (text) => expect(valueOfText(text)).toBe(false));

test.each(rows(`not 1 / 0; "a" + "b"; true + 1; null + 1; 1 < "a"; 1 in 2; min(1)`))(
  "%s makes the whole expression false, with a warning",
  (text) => {
    const it = after(change("add", 1, `when: '${text}'`));
    expect([it.you.meters.energy, it.result.warnings[0].code]).toEqual([50, "bad_expression"]);
  },
);

test.each(["nothing(1)", "abs(1, 2)"])("a game with the condition %s does not load", (text) => {
  expect(() => after(change("add", 1, `when: '${text}'`))).toThrow("cannot be worked out");
});

test.each(["1 +", "a b", "a = 1", "a && b", "'open", "[1,, 2]", "process.exit(1)"])(
  "%s does not parse, and is false",
  (text) => {
    expect([typeof expressionOf(text, []).fault, valueOfText(text)]).toEqual(["string", false]);
  },
);

test("the limits are 512 characters and 32 levels", () => {
  const nested = (depth) => `${"(".repeat(depth)}1${")".repeat(depth)}`;
  expect(["1".padEnd(512), "1".padEnd(513), nested(32), nested(33), " "].map(valueOfText)).toEqual([
    1,
    false,
    1,
    false,
    true,
  ]);
});
