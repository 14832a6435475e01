import { canonicalJson, fnv64, sha256 } from "@tickwork/determinism";
import { expect, test } from "vitest";
import { loadCatalog, logHash, outcomeOf, replay, resume } from "./index.ts";
import { fixture, starter, starterJson } from "./testing/fixtures.ts";

const vectors = fixture("vectors/combat-replays.json");

test("the starter catalog has its published hash", () => {
  expect(starter.hash).toBe(vectors.catalog_hash);
});

test.each([...vectors.replays, ...vectors.bot_matches])("$name replays to its hashes", (vector) => {
  const { log } = replay(starter, vector.input).ok;
  const { winner, reason, at } = outcomeOf(log);
  if (vector.events) expect(log.events).toEqual(vector.events);
  expect({
    winner,
    reason,
    [log.engine === "duel" ? "last_round" : "last_tick"]: at,
    event_count: log.events.length,
    state_hash: log.state_hash,
    log_hash: logHash(log),
  }).toEqual(vector.expected);
  expect(sha256(canonicalJson(log))).toBe(vector.expected.log_hash);
});

test.each(vectors.replays.filter((vector) => vector.final_state))(
  "$name ends in the published state",
  ({ input, final_state, expected }) => {
    const steps = (expected.last_round ?? expected.last_tick) + 1;
    expect(resume(starter, { v: 1, input, steps }).state()).toEqual(final_state);
    expect(fnv64(canonicalJson(final_state))).toBe(expected.state_hash);
  },
);

test.each(vectors.errors)("$name gives its error and no log", (vector) => {
  const catalog = loadCatalog({ ...starterJson(), ...vector.catalog_patch });
  expect(replay(catalog, vector.input)).toEqual(vector.expected);
});

test("a log's hash does not depend on the order of its keys", () => {
  const { log } = replay(starter, vectors.replays[0].input).ok;
  const reversed = (event) => Object.fromEntries(Object.entries(event).reverse());
  expect(logHash({ ...log, events: log.events.map(reversed) })).toBe(logHash(log));
  expect(logHash(reversed(log))).toBe(logHash(log));
});
