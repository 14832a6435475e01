import { expect, test } from "vitest";
import { choicesOf, explore, presentLook, presentTurn, sceneOf, startGame } from "../index.ts";
import {
  after,
  change,
  goto,
  LIGHT,
  node,
  player,
  problemsOf,
  Session,
  session,
  toy,
} from "../testing/toy.ts";

const doubtsOf = ({ warnings }) => warnings.filter(({ code }) => code !== "unlinked-node");
const withBeat = (text) =>
  toy(
    node("hub", `beats: [${JSON.stringify(text)}]`),
    player("inventory: { items: { apple: 3 } }"),
  );

test.each([
  ["{meters.player.energy} left", "50 left"],
  ["{flags.mood}, {flags.lit}", "calm, no"],
  ["{inventory.player.items.apple} and {inventory.player.items.key + 1}", "3 and 1"],
  ["{meters.player.energy / 500 + 0.2}", "0.3"],
  ["{money(meters.player.money / 4)}", "$12.50"],
  ['{name("ann")} in the {location.name} at {time.time_hhmm}', "Ann in the Hall at 08:00"],
  ['{if(flags.score > 0, 1 / flags.score, "no {score}")}', "no {score}"],
  ["{round(2.5)} {floor(2.5)} {ceil(2.1)}", "3 2 3"],
  ["{{flags.mood}}", "{flags.mood}"],
  ["{sigh} {{char}} {} {it's time} { a: 1 } }{", "{sigh} {{char}} {} {it's time} { a: 1 } }{"],
])("%s reads %s", (text, shown) => {
  const game = withBeat(text);
  expect([sceneOf(game, "hub", startGame(game)).beats, doubtsOf(game)]).toEqual([[shown], []]);
});

test.each([
  ["{flags.moood}", /cannot exist.*"mood"/],
  ["{flag.mood}", /Did you mean "flags"/],
  ["{mood}", /\{flags\.mood\}/],
  ["{ann.trust}", /meters\.ann/],
  ["{flags.score +}", /ends too soon/],
  ["Hello {flags.mood, you", /not closed/],
  ["{upper(x)}", /no function/],
  ["{meters.player}", /group of values/],
])("%s is warned of, and printed as typed", (text, message) => {
  const game = withBeat(text);
  expect([sceneOf(game, "hub").beats, doubtsOf(game)]).toMatchObject([
    [text],
    [{ message: expect.stringMatching(message), line: 1 }],
  ]);
});

const TALK = `
nodes:
  - id: hub
    type: hub
    title: Day {time.day}
    beats: [Dark., { text: Never., when: flags.score > 9 }]
    choices:
      - { id: ask, prompt: "Ask ({meters.player.energy})", reply: No answer. }
      - id: light
        prompt: Light
        on_select: [${LIGHT}, ${change("add", -5)}, ${goto("next")}]
        reply: ["{meters.player.energy} left.", { text: Still dark., when: not flags.lit }]
  - id: next
    type: scene
    title: Next
    beats: [{ text: Lit., when: flags.lit }]
    on_enter: [${goto("end")}]
    on_exit: [{ type: flag_set, key: lit, value: false }]
  - { id: end, type: ending, title: End, ending_id: end, beats: [{flags.lit}] }
events: [{ id: e, title: E, when: flags.lit, beats: [A moth.] }]`;

test("a turn is presented whole: the reply, events, changes, and each scene as it read then", () => {
  const it = session(TALK);
  const read = (play) => {
    const before = it.state;
    return presentTurn(it.game, before, play()).map(({ kind, text }) => `${kind}: ${text}`);
  };
  expect(read(() => it.act("start"))).toEqual([
    "title: Day 1",
    "beat: Dark.",
    "place: You could take: Apple x3.",
  ]);
  expect([it.result.choices[0].prompt, choicesOf(it.game, it.state)]).toEqual([
    "Ask (50)",
    it.result.choices,
  ]);
  expect(read(() => it.choose("ask"))).toEqual([
    "action: You choose: 'Ask (50)'",
    "story: No answer.",
  ]);
  expect(read(() => it.choose("light"))).toEqual([
    "action: You choose: 'Light'",
    "story: 45 left.",
    "story: A moth.",
    "changes: energy -5",
    "title: Next",
    "beat: Lit.",
    "title: End",
    "beat: no",
    "end: The end.",
  ]);
  expect(presentLook(it.game, it.state).map(({ text }) => text)).toEqual(["End", "no", "The end."]);
});

test("exploring reports the text that was never shown", async () => {
  const { texts } = await explore(toy(TALK), { runs: 20, seed: "7" });
  expect(texts.filter(({ runs }) => runs === 0)).toMatchObject([
    { title: "Never.", file: "0.yaml", line: 6, id: "nodes[0].beats[1]" },
    { title: "Still dark." },
  ]);
});

test("chance in text shifts no draw of the rules", () => {
  const play = (seed, beats) =>
    new Session(
      toy(
        `events: [{ id: a, title: A, beats: ${beats} }, { id: b, title: B, on_enter: [${change("add", 1, "when: rand(0.5)")}] }]`,
      ),
      { seed },
    ).wait().you.meters;
  for (let seed = 0; seed < 20; seed++)
    expect(play(seed, '[{ text: "{rand(0.5)}", when: rand(0.9) }]')).toEqual(play(`${seed}`, "[]"));
});

test("amounts come from expressions", () => {
  const { state, you, warnings, clock } = after(`
    ${change("add", "meters.ann.trust * 2")},
    { type: flag_set, key: score, value: flags.score + 3 },
    { type: flag_set, key: lit, value: "{flags.score == 3}" },
    { type: flag_set, key: mood, value: '{if(flags.lit, "cross", "calm")}' },
    { type: inventory_add, target: player, item: apple, count: {flags.score} },
    { type: inventory_remove, target: player, item: apple, count: inventory.player.items.key },
    { type: inventory_sell, source: player, target: ann, item: apple, price: flags.score / 2 },
    { type: advance_time, minutes: 10 * flags.score }`);
  expect([warnings, you.meters, state.flags, you.inventory.items, clock]).toMatchObject([
    "",
    { energy: 70, money: 51.5 },
    { score: 3, lit: true, mood: "cross" },
    { apple: 2 },
    "08:35",
  ]);
});

test.each([
  ["1 / 2", /whole number/],
  ["0 - 1", /0 or more/],
  ["flags.mood", /must be a number/],
  ["1 / flags.score", /divides by zero/],
])("a count of %s does nothing, and warns", (count, message) => {
  const { you, warnings } = after(
    `{ type: inventory_add, target: player, item: apple, count: ${count} }`,
  );
  expect([you.inventory.items, warnings]).toEqual([{}, expect.stringMatching(message)]);
});

test.each(["lots", "flags.scor", "1 +", '"1,500"', '""'])("the amount %s is an error", (value) => {
  expect(problemsOf(() => after(change("add", value)))).toMatchObject([
    { path: expect.arrayContaining(["value"]) },
  ]);
});

test("a string flag that is given an expression without braces is warned of", () => {
  const game = toy(
    "flags: { name: { type: string, default: x } }",
    node("hub", "on_enter: [{ type: flag_set, key: name, value: location.name }]"),
  );
  expect(doubtsOf(game)).toMatchObject([{ message: expect.stringContaining('"{location.name}"') }]);
});
