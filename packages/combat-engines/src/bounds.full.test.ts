import { expect, test } from "vitest";
import { loadCatalog, startDuel, startLane } from "./index.ts";
import { randomCatalog, randomPlays, randomSnapshots, testDraws } from "./testing/random.ts";

const MATCHES = 10_000;
const within = (value, least, most) => Number.isInteger(value) && value >= least && value <= most;

/** Counts the matches that end within `stepsMax` steps and keep their bounds after each. */
function soundMatches(engine, start, stepsMax, choose, holds) {
  const draw = testDraws(process.env.PROPERTY_SEED ?? 1);
  let [catalog, sound] = [null, 0];
  for (let i = 0; i < MATCHES; i++) {
    if (i % 50 === 0) catalog = loadCatalog(randomCatalog(draw));
    const snapshots = randomSnapshots(draw, catalog.data, engine);
    const match = start(catalog, { seed: draw.seed(), snapshots });
    let isSound = true;
    for (let step = 0; step < stepsMax && isSound && !match.outcome(); step++) {
      const result = match.play([choose(draw, match, 0), choose(draw, match, 1)]);
      isSound = "ok" in result && holds(match.view(0).own) && holds(match.view(1).own);
    }
    if (isSound && match.log()?.events.at(-1).type === "battle_ended") sound++;
  }
  return sound;
}

test("10,000 random duels keep hp and stamina in bounds, and end", () => {
  const choose = ({ pick }, match, slot) => pick(...match.legalActions(slot).slice(0, -1));
  const holds = ({ pets, activeIndex }) =>
    pets.every(
      ({ hp, stamina, species: { stats } }, i) =>
        within(hp, i > activeIndex ? stats.hp : 0, i < activeIndex ? 0 : stats.hp) &&
        within(stamina, 0, stats.stamina_max),
    );
  expect(soundMatches("duel", startDuel, 100, choose, holds)).toBe(MATCHES);
});

test("10,000 random lane matches keep capacity, hp and positions in bounds, and end", () => {
  const choose = (draw, match, slot) => {
    const { queue, own } = match.view(slot);
    return randomPlays(draw, slot, queue, own.capacityDds);
  };
  const holds = ({ capacityDds, entities, core, tower }) =>
    within(capacityDds, 0, 100) &&
    (tower.hp === 0 || core.hp === core.card.hp) &&
    entities.every(
      ({ id, hp, card, position }) =>
        within(hp, id < 2 ? 0 : 1, card.hp) && within(position, 0, 1000),
    );
  expect(soundMatches("lane", startLane, 2400, choose, holds)).toBe(MATCHES);
}, 600_000);
