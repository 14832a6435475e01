import { inspect } from "node:util";
import { expect, test } from "vitest";
import { narrateTurn, startGame, streamTurn } from "../index.ts";
import { fails, says, standIn, streams } from "../testing/stand-in.ts";
import { ann, codeOf, toy } from "../testing/toy.ts";
import { openAiModels } from "./index.ts";

const KEY = "sk-test-0123456789";
const game = toy(ann("gates: [{ id: secret_gate, when: never, refusal: She will not dance. }]"));
const TURN = [game, startGame(game), { action_type: "start" }];
const PROSE = streams(["Ann ", "waves."]);

async function play(answers, options = {}) {
  const { baseUrl, requests } = await standIn(...answers);
  const models = openAiModels({
    baseUrl,
    apiKey: KEY,
    writerModel: "w",
    checkerModel: "c",
    ...options,
  });
  const events = [];
  for await (const event of streamTurn(...TURN, models)) events.push(event);
  return { requests, events, last: events.at(-1) };
}

test("the Writer streams, and the Checker's fenced JSON applies", async () => {
  const { requests, events, last } = await play([
    PROSE,
    says('Sure!\n```json\n{"meters": {"ann.trust": "+2"}}\n```'),
  ]);
  expect(events.map((it) => it.content ?? it.type)).toEqual([
    "You look around",
    "Ann ",
    "waves.",
    "complete",
  ]);
  expect(last.state.characters.ann.meters.trust).toBe(12);
  const common = { url: "/v1/chat/completions", headers: { authorization: `Bearer ${KEY}` } };
  expect(requests).toMatchObject([
    { ...common, body: { model: "w", stream: true } },
    { ...common, body: { model: "c" } },
  ]);
  for (const { body } of requests) {
    expect(body.messages[1].content).toContain("She will not dance.");
    expect(JSON.stringify(body)).not.toContain("secret_gate");
  }
});

test("with no key, no Authorization header is sent", async () => {
  const { requests } = await play([PROSE, says("{}")], { apiKey: undefined });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test("429, 500 and an empty reply are tried again", async () => {
  const { requests, last } = await play([fails(429), fails(500), PROSE, says(""), says("{}")]);
  expect([requests.length, last.result.narrative, last.result.warnings]).toEqual([
    5,
    "Ann waves.",
    [],
  ]);
});

test.each([
  ["a lasting 500", fails(500), {}, 3, /answered 500 No\. \(3 tries\)/],
  ["a 401", fails(401), {}, 1, /answered 401/],
  [
    "a 429 that asks for an hour",
    fails(429, "Later.", { "retry-after": "3600" }),
    {},
    1,
    /429 Later/,
  ],
  ["a redirect", fails(307, "", { location: "/elsewhere" }), { retries: 0 }, 1, /redirect/],
  ["an empty stream", streams([" "]), { retries: 0 }, 1, /was empty/],
  ["a stream that ends early", streams(["Ann"], "early"), {}, 1, /cut short/],
  ["a stream that breaks", streams(["Ann"], "broken"), {}, 1, /connection failed/],
  [
    "a stream that stalls",
    streams(["Ann"], "never"),
    { timeoutSeconds: 1, retries: 0 },
    1,
    /silent for 1 s/,
  ],
])("%s from the Writer rejects the turn", async (_, answer, options, calls, message) => {
  const { requests, last } = await play([answer], options);
  expect([requests.length, last.error.code, last.message]).toEqual([
    calls,
    "writer_failed",
    expect.stringMatching(message),
  ]);
});

test.each([fails(500), says(null), says("I think Ann is pleased.")])(
  "Checker fault %# keeps the prose, and warns",
  async (answer) => {
    const { last } = await play([PROSE, answer], { retries: 0 });
    expect(last.result).toMatchObject({
      narrative: "Ann waves.",
      warnings: [{ code: "checker_failed" }],
    });
  },
);

test("a key that the server echoes reaches nothing", async () => {
  const echoed = await play([
    streams(["Is it sk-te", "st-01\u000723456789? sk"]),
    says(`{"narrative_summary": "${KEY}"}`),
  ]);
  expect(echoed.last.state).toMatchObject({
    narratives: ["Is it [key]? sk"],
    narrative_summary: "[key]",
  });
  const refused = await play([fails(401, `Wrong key ${KEY}`)]);
  expect(inspect([echoed.events, refused.events], { depth: null })).not.toContain(KEY);
});

test("aborting stops a call under way", async () => {
  const controller = new AbortController();
  const { baseUrl } = await standIn(() => controller.abort(new Error("Enough.")));
  const models = openAiModels({ baseUrl, writerModel: "w" });
  await expect(narrateTurn(...TURN, { ...models, signal: controller.signal })).rejects.toThrow(
    "Enough.",
  );
});

test.each([undefined, "", "localhost:8080"])(
  "the base URL %j is refused, since there is no default",
  (baseUrl) => {
    expect(codeOf(() => openAiModels({ baseUrl, writerModel: "w" }))).toBe("bad-option");
  },
);
