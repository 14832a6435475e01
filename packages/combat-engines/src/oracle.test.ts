import { canonicalJson, sha256 } from "@tickwork/determinism";
import { expect, test } from "vitest";
import { loadCatalog, logHash, replay } from "./index.ts";
import { inputFor } from "./testing/fixtures.ts";
import { affordable, literalDuel } from "./testing/literal-duel.ts";
import { literalLane } from "./testing/literal-lane.ts";
import { randomCatalog, randomPlays, randomSnapshots, testDraws } from "./testing/random.ts";

const SEED = process.env.PROPERTY_SEED ?? 1;

function compare(engine, catalogs, matches, play) {
  const draw = testDraws(SEED);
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
