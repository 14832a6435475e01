import { canonicalJson, SplitMix64, sha256 } from "@tickwork/determinism";
import { expect, test } from "vitest";
import { Dice } from "./dice.ts";
import { loadCatalog, logHash, replay } from "./index.ts";
import { inputFor } from "./testing/fixtures.ts";
import { affordable, literalDuel } from "./testing/literal-duel.ts";
import { literalLane } from "./testing/literal-lane.ts";
import { lots, randomCatalog, randomPlays, randomSnapshots } from "./testing/random.ts";

const SEED = process.env.PROPERTY_SEED ?? 1;

function compare(engine, catalogs, matches, play) {
  const draw = lots(SEED);
  const reasons = new Set();
  for (let i = 0; i < catalogs; i++) {
    const json = randomCatalog(draw);
    const catalog = loadCatalog(json);
    for (let match = 0; match < matches; match++) {
      const [seed, snapshots] = [draw.seed(), randomSnapshots(draw, json, engine)];
      const { lists, ...played } = play(draw, json, seed, snapshots);
      const input = inputFor(catalog, snapshots, lists, seed);
      const expected = { ...input, ...played };
      const { log } = replay(catalog, input).ok;
      if (logHash(log) !== sha256(canonicalJson(expected))) expect(log).toEqual(expected);
      reasons.add(played.events.at(-1).reason);
    }
  }
  return [...reasons].sort();
}

test("on random catalogs, duels equal the literal rules hash for hash", () => {
  const reasons = compare("duel", 40, 8, ({ pick, between }, ...match) =>
    literalDuel(...match, (slot, pets) => {
      const moves = affordable(pets[slot]).map(({ id }) => ({ move: id }));
      return between(0, 400) === 0 ? { forfeit: true } : pick({ rest: true }, ...moves);
    }),
  );
  expect(reasons).toEqual(["forfeit", "knockout", "round_cap"]);
});

test("on random catalogs, lane matches equal the literal rules hash for hash", () => {
  const reasons = compare("lane", 50, 1, (draw, ...match) =>
    literalLane(...match, (slot, { sides }) =>
      randomPlays(draw, slot, sides[slot].queue, sides[slot].dds),
    ),
  );
  expect(reasons).toEqual(["core_destroyed", "sudden_death", "time"]);
});

test("the engines' dice equal the general generator", () => {
  for (const seed of [0n, 42n, 2n ** 64n - 1n]) {
    const [dice, general] = [Dice.labelled("crit")(seed), SplitMix64.stream(seed, "crit")];
    const bounds = Array.from({ length: 500 }, (_, i) => [1, 7, 1e6, 2 ** 20, 999_983][i % 5]);
    expect(bounds.map((n) => dice.bound(n))).toEqual(bounds.map((n) => general.bound(n)));
    general.nextBigInt();
    expect(dice.skip(1).output()).toBe(general.nextBigInt());
  }
});
