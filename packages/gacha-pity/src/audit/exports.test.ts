import { describe, expect, test } from "vitest";
import { auditLogs } from "../index.ts";
import { example, uniform } from "../testing/banners.ts";
import { EXPORTS, historiesOf } from "../testing/exports.ts";

const named = (edit = () => {}) =>
  example("character", (file, top) => {
    top.featured.items = ["Hero"];
    edit(file, top);
  });
const banner = named();
const weapon = example("weapon");
const FALSE_ALARM = 0.01;

const everyPull = (change) => (pulls) => pulls.map((pull, i) => ({ ...pull, ...change(pull, i) }));
const tens = (pulls) =>
  Array.from({ length: pulls.length / 10 }, (_, i) => pulls.slice(10 * i, 10 * i + 10));

/** What happens to one player's history on its way to the audit. */
const SPOILS = {
  "overlapping exports": (pulls) => [...pulls.slice(0, 250), ...pulls.slice(150)],
  "a doubled page": (pulls) =>
    tens(pulls).flatMap((ten, i) => (i % 4 === 1 ? [...ten, ...ten] : ten)),
  "a gap": (pulls, random) => pulls.toSpliced(10 * Math.floor(5 + 25 * random()), 40),
  "ties the other way round": (pulls) => tens(pulls).flatMap((ten) => ten.toReversed()),
  "rounded player ids": everyPull(() => ({ uid: "8.12346E+14" })),
  "rounded pull ids": everyPull(({ id }) => ({ id: `${id.slice(0, 15)}0000` })),
  "pull ids in scientific notation": everyPull(() => ({ id: "1.74083E+18" })),
  "an empty column": everyPull(() => ({ blank: "featured" })),
  "another language": everyPull(({ name }) => ({ name: `Le ${name}` })),
  "another featured name": everyPull(
    ({ name }, i) => i < 200 && { banner: "Earlier", name: name.replace("Hero", "Mage") },
  ),
  "a second pool": (pulls, random) => {
    const [others] = historiesOf(weapon, {
      seed: Math.floor(1e6 * random()),
      players: 1,
      each: 100,
      pool: "302",
      start: 1_740_830_407,
    });
    return [...pulls, ...others.map((pull) => ({ ...pull, uid: pulls[0].uid }))];
  },
};

const audit = (files, rules = banner) =>
  auditLogs(rules, files, { pools: ["301"], falseAlarm: FALSE_ALARM });

function verdictOf(files) {
  try {
    return audit(files).verdict;
  } catch (error) {
    if (!error.problems) throw error;
    return error.code;
  }
}

test("honest logs, spoilt in each way in each layout, fail no more often than stated", () => {
  const verdicts = Object.entries(EXPORTS).flatMap(([layout, write], i) =>
    Object.entries(SPOILS).flatMap(([how, spoil], j) =>
      [1, 2].map((round) => {
        const seed = 10_000 * round + 100 * i + j;
        const random = uniform(seed);
        const histories = historiesOf(banner, { seed, players: 2 }).map((pulls) =>
          spoil(pulls, random),
        );
        return { layout, how, verdict: verdictOf(write(histories)) };
      }),
    ),
  );
  const failed = verdicts.filter(({ verdict }) => verdict === "failed");
  expect(failed.length, JSON.stringify(failed)).toBeLessThanOrEqual(FALSE_ALARM * verdicts.length);
  // To refuse everything would accuse nobody either.
  expect(verdicts.filter(({ verdict }) => verdict === "passed").length).toBeGreaterThan(
    0.7 * verdicts.length,
  );
});

describe.each(Object.entries(EXPORTS))("%s", (_, write) => {
  test("is read whole, and gives each player's own counts", () => {
    const histories = historiesOf(banner, { seed: 1 });
    const result = audit(
      write(histories.map((pulls) => SPOILS["a second pool"](pulls, uniform(1)))),
    );
    expect(result).toMatchObject({ verdict: "passed", pulls: 1200, players: 3, warnings: [] });
    expect(result.standings).toMatchObject(
      histories.map((pulls) => {
        const last = pulls.findLastIndex(({ rank }) => rank === 5);
        return {
          hits: { count: pulls.filter(({ rank }) => rank === 5).length },
          copies: { count: pulls.filter(({ name }) => name === "Hero").length },
          start: { pity: pulls.length - 1 - last, guarantee: pulls[last].name !== "Hero" },
          unknown: [],
        };
      }),
    );
  });

  test.each([
    [
      "no soft or hard pity",
      (_, top) => Object.assign(top, { ramp: undefined, hardPity: undefined }),
    ],
    ["no guarantee", (_, top) => (top.featured.guarantee = false)],
    ["half the rate of four-stars", ({ tiers }) => (tiers[1].rate = "2.5%")],
  ])("shows up a game with %s", (_, rig) => {
    const histories = historiesOf(named(rig), { seed: 2, each: 900 });
    expect(audit(write(histories)).verdict).toBe("failed");
  });
});
