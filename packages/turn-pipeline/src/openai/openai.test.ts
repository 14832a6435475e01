import { inspect } from "node:util";
import { build } from "esbuild";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { narrateTurn, startGame, streamTurn } from "../index.ts";
import { fails, says, sends, standIn, streams } from "../testing/stand-in.ts";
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

const chunk = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });
const SAFE = says('{"safety": {"ok": true}}');

test.each([
  ["length", sends(chunk({ content: "Ann" }, "length")), 1, /cut off at the limit/],
  ["error", sends(chunk({ content: "Ann" }), chunk({}, "error")), 1, /finish_reason is "error"/],
  ["an error in a 200", fails(200, "Out of credit."), 2, /reported an error: Out of credit/],
  [
    "an error in a stream",
    sends({ error: { message: "No such model.", code: 404 } }),
    1,
    /No such model/,
  ],
  [
    "a refusal",
    sends(chunk({ refusal: "I will " }), chunk({ refusal: "not." }, "stop")),
    1,
    /refused: I will not\./,
  ],
  ["a refusal as a part", says([{ type: "refusal", refusal: "No." }]), 1, /refused: No\./],
  ["thinking alone", streams(["<think>Hm"]), 1, /while thinking/],
])("%s rejects the turn, with its cause", async (_, answer, calls, message) => {
  const { requests, last } = await play([answer], { retries: 1 });
  expect([requests.length, last.type, last.message]).toEqual([
    calls,
    "error",
    expect.stringMatching(message),
  ]);
});

test.each([
  ["thinking", streams(["<thi", "nk>Hm.</th", "ink>\n\nAnn ", "waves."])],
  ["thinking with no opening tag", streams(["Hm.", "</think>\nAnn waves."])],
  [
    "a field for thinking",
    sends(chunk({ reasoning_content: "Hm." }), chunk({ content: "Ann waves." }, "eos"), {
      choices: [],
      usage: {},
    }),
  ],
  [
    "parts",
    sends(
      chunk(
        {
          content: [
            { type: "thinking", text: "Hm." },
            { type: "text", text: "Ann waves." },
          ],
        },
        "stop",
      ),
    ),
  ],
  ["no stream", says("Ann waves.")],
])("prose with %s is read", async (_, answer) => {
  expect((await play([answer, SAFE])).last.result.narrative).toBe("Ann waves.");
});

test("the Checker is asked for structured output, and a server that lacks it is asked once", async () => {
  const { baseUrl, requests } = await standIn(PROSE, fails(400), fails(422), SAFE, PROSE, SAFE);
  const models = openAiModels({ baseUrl, writerModel: "w", retries: 0 });
  for (const _ of [1, 2]) expect((await narrateTurn(...TURN, models)).result.safety.ok).toBe(true);
  expect(requests.map(({ body }) => body.response_format?.type)).toEqual([
    undefined,
    "json_schema",
    "json_object",
    undefined,
    undefined,
    undefined,
  ]);
  const { schema } = requests[1].body.response_format.json_schema;
  expect([schema.required, Object.keys(schema.properties.flags.properties)]).toEqual([
    ["safety"],
    ["lit", "mood", "score"],
  ]);
  expect(requests.every(({ body }) => body.stream)).toBe(true);
});

test("a Checker that is cut off is not safe, and one that breaks midway is tried again", async () => {
  const cut = await play([PROSE, sends(chunk({ content: '{"safety": {"ok": true}}' }, "length"))]);
  expect(cut.last.result.safety).toMatchObject({ ok: false, unchecked: true });
  const again = await play([PROSE, streams(['{"saf'], "broken"), SAFE]);
  expect(again.last.result.safety.ok).toBe(true);
});

test("keep-alive comments are life", async () => {
  const slow = (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    const beat = setInterval(() => response.write(": working\n\n"), 50);
    setTimeout(() => {
      clearInterval(beat);
      response.end(
        `data: ${JSON.stringify(chunk({ content: '{"safety": {"ok": true}}' }, "stop"))}\n\n`,
      );
    }, 2500);
  };
  const { last } = await play([PROSE, slow], { timeoutSeconds: 2, retries: 0 });
  expect(last.result.safety.ok).toBe(true);
});

test("Node's own limit on silence does not cut the timeout short", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const late = (response) => setTimeout(PROSE, 2000, response);
  expect((await play([late, SAFE], { retries: 0 })).last.result.narrative).toBe("Ann waves.");
});

test("a game sets its prompts and sampling", async () => {
  const own = toy(`models:
    writer: { prompt: Write in rhyme., sampling: { temperature: 0.9, max_tokens: 300 } }
    checker: { instructions: Be strict., sampling: { temperature: 0 } }`);
  const { baseUrl, requests } = await standIn(PROSE, SAFE);
  await narrateTurn(own, startGame(own), TURN[2], openAiModels({ baseUrl, writerModel: "w" }));
  expect(requests.map(({ body }) => body)).toMatchObject([
    {
      temperature: 0.9,
      max_tokens: 300,
      messages: [{ content: expect.stringMatching(/^Write in rhyme\.\n.*nothing sexual/) }, {}],
    },
    {
      temperature: 0,
      messages: [
        { content: expect.stringMatching(/^You are the Checker.*Be strict\..*one JSON object/s) },
        {},
      ],
    },
  ]);
});

test("the client bundles for a browser", async () => {
  const entryPoints = [`${import.meta.dirname}/index.ts`];
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    write: false,
    metafile: true,
    platform: "browser",
    conditions: ["@tickwork/source"],
  });
  expect(Object.keys(metafile.inputs).filter((file) => /undici|node:/.test(file))).toEqual([]);
});
