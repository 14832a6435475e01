import { test } from "vitest";
import { fixture, randomBanner } from "../testing/banners.ts";
import { expectSameOdds } from "../testing/economies.ts";

test("in an economy, generated banners keep their odds", () => {
  for (let seed = 10; seed < 130; seed++) expectSameOdds(randomBanner(seed), 6, "mid");
});

test.each([
  ["character", 200],
  ["weapon", 250],
  ["headhunting", 260],
  ["radiance", 500],
  ["pseudo-random", 40],
  ["spark", 41],
  ["box", 25],
  ["boards", 40],
  ["step-up", 12],
])("%s keeps its odds for long enough that every rule acts", (name, purchases) => {
  expectSameOdds(fixture(`${name}.yaml`), purchases);
});
