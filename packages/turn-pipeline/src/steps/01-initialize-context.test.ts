import { expect, test } from "vitest";
import { Session, session, toy } from "../testing/toy.ts";

const coin = `events: [{ id: coin, title: C, when: rand(0.5) }]`;
const tosses = (it) =>
  Array.from({ length: 40 }, () => it.wait().result.events_fired.length).join("");

test("each turn has the next number and a seed of its own", () => {
  const it = session();
  const seeds = [1, 2, 3].map(() => it.wait().result.rng_seed);
  expect([it.state.turn, new Set(seeds).size]).toEqual([3, 3]);
});

test("the host's seed overrides rng_seed, and auto leaves it to the host", () => {
  const game = toy(coin, "rng_seed: 7");
  expect(tosses(new Session(game))).toBe(tosses(new Session(toy(coin), { seed: 7 })));
  expect(tosses(new Session(game, { seed: 8 }))).not.toBe(tosses(new Session(game)));
  expect(session("rng_seed: auto").state.seed).toBe(1);
});
