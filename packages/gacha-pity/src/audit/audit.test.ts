import { describe, expect, test } from "vitest";
import { Auditor, loadBanner, PullLog } from "../index.ts";
import { bannerOf, example, logOf, problemsOf, randomBanner } from "../testing/banners.ts";

const character = example("character");
const weapon = example("weapon");

function audit(banner, pulls, options = {}) {
  const auditor = new Auditor(banner, { details: banner.tiers.map(() => 2), ...options });
  for (const pull of pulls) auditor.add(pull);
  return auditor.report();
}

const outcomes = ({ rules }, wanted) =>
  rules.filter(({ outcome }) => outcome === wanted).map(({ tier, rule }) => `${tier} ${rule}`);
const midPity = (player) => (player * 37) % 300;

test("a ramp that starts one pull late is caught in a million pulls, and an honest log passes", () => {
  const sizes = { players: 5000, each: 200, skipped: (player) => player % 90 };
  const late = audit(
    character,
    logOf(
      example("character", (_, top) => (top.ramp[0].from = 75)),
      sizes,
    ),
  );
  expect(outcomes(late, "failed")).toContain("five ramp");
  expect(late.rules.find(({ rule }) => rule === "ramp").worst).toBe(74);
  const honest = audit(character, logOf(character, sizes));
  expect(honest).toMatchObject({ passed: true, pulls: 1e6, players: 5000 });
  expect(outcomes(honest, "untested")).toEqual(["five hard pity"]);
});

test("honest logs of generated banners hold no impossible pull, and fail less often than stated", () => {
  const LOGS = 200;
  let failed = 0;
  for (let seed = 0; seed < LOGS; seed++) {
    const banner = loadBanner(randomBanner(seed));
    const fromStart = banner.steps.length > 1 || seed % 4 === 0;
    const skipped = (player) => (fromStart ? 0 : player * banner.steps[0].pulls);
    const result = audit(banner, logOf(banner, { players: 20, each: 60, seed, skipped }), {
      fromStart,
      falseAlarm: 0.1,
    });
    expect(result.impossible, `banner ${seed}`).toEqual([]);
    failed += !result.passed;
  }
  expect(failed).toBeLessThanOrEqual(0.1 * LOGS);
});

test.each([
  ["five rate", "character", (_, top) => (top.rate = "0.3%")],
  ["five featured chance", "character", (_, top) => (top.featured.chance = "30%")],
  ["five guarantee", "character", (_, top) => (top.featured.guarantee = false)],
  [
    "four hard pity",
    "character",
    ({ tiers }) =>
      Object.assign(tiers[1], {
        hardPity: 11,
        ramp: [
          { from: 9, add: 0.51 },
          { from: 10, add: 0 },
        ],
      }),
  ],
  ["five loss streak", "radiance", (_, top) => (top.featured.lossStreak.winAt = 4)],
  ["five fate points", "weapon", (_, top) => (top.featured.fatePoints = 2)],
  [
    "five items",
    "weapon",
    (_, top) => (top.featured.items[1] = { id: "Second weapon", weight: 3 }),
  ],
  ["six soft ceiling", "headhunting", (file) => delete file.softCeiling],
  ["two floor", "spark", (file) => delete file.batch.floor],
])("a server that breaks the %s is caught", (rule, name, edit) => {
  const result = audit(example(name), logOf(example(name, edit), { players: 100, each: 800 }), {
    fromStart: true,
  });
  expect(outcomes(result, "failed")).toContain(rule);
});

test("a log that begins mid-pity is impossible only where no start explains it", () => {
  const banner = bannerOf("tiers: [{ id: a, rate: 1%, hardPity: 5 }, { id: b }]");
  const log = (text) =>
    [...text].map((tier, i) => ({ line: i + 1, player: 0, item: Number(tier === "b") }));
  expect(audit(banner, log("bbbbabbbba")).impossible).toEqual([]);
  expect(audit(banner, log("bbbbb")).impossible).toMatchObject([
    { line: 5, message: expect.stringMatching("at least 4 misses") },
  ]);
  expect(audit(banner, log("abbbbb")).impossible).toMatchObject([{ line: 6, rule: "hard pity" }]);
  expect(outcomes(audit(banner, log("bba")), "untested")).toEqual(["a rate", "a hard pity"]);
});

test("a box is audited from its first pull", () => {
  const box = example("box");
  const log = logOf(box, { players: 3, each: 250 });
  expect(problemsOf(() => audit(box, log))).toMatchObject([{ code: "not-auditable" }]);
  expect(audit(box, log, { fromStart: true }).passed).toBe(true);
  const twice = [1, 2].map((line) => ({ line, player: 0, item: 0 }));
  expect(audit(box, twice, { fromStart: true }).impossible).toMatchObject([{ line: 2 }]);
});

test("a log of tiers alone tests the rates, and leaves the featured rules untested", () => {
  const result = audit(weapon, logOf(weapon, { players: 50, each: 400, skipped: midPity }), {
    details: [0, 2, 2],
  });
  expect(outcomes(result, "passed")).toEqual(["five rate", "five ramp", "four rate", "four ramp"]);
  expect(outcomes(result, "untested")).toEqual([
    "five featured chance",
    "five items",
    "five hard pity",
    "five guarantee",
    "five fate points",
  ]);
});

describe("a pull log", () => {
  function read(banner, lines, options) {
    const log = new PullLog(banner, options);
    const pulls = lines.flatMap((row, i) => log.read({ line: i + 1, cells: row.split(";") }) ?? []);
    return { items: pulls.map(({ item }) => banner.items[item].id), ...log.end() };
  }
  const orderOf = (...times) =>
    read(character, ["time;tier", ...times.map((time) => `${time};3`)]).order;

  test("finds its columns under a title, and reads tiers as games write them", () => {
    const log = read(weapon, [
      "Wishes",
      "UID;Rank Type;Name",
      "1;5★;chosen WEAPON",
      "2;5-Star;Old bow",
      "1;★★★★;",
      "1;3;Stick",
    ]);
    expect(log).toMatchObject({
      items: ["Chosen weapon", "five-other", "four", "three"],
      players: ["1", "2"],
      details: [2, 2, 2],
      columns: { player: "UID", tier: "Rank Type", item: "Name" },
    });
    expect(
      read(character, ["星级;up", "5;yes", "5;FALSE"], {
        columns: { tier: "星级", featured: "up" },
      }).items,
    ).toEqual(["five-featured", "five-other"]);
    expect(read(character, ["tier;item", "5;Somebody"]).details[0]).toBe(0);
  });

  test.each([
    ["2024-01-31 23:59:59", "2024-02-01T00:00:00"],
    ["2024-03-01T01:00:00+02:00", "2024-02-29T23:30:00Z"],
    ["31.01.2024", "01.02.2024"],
    ["1/31/2024 11:00 AM", "1/31/2024 12:30 PM", "1/31/2024 1:00 PM", "2/1/2024 12:10 AM"],
    ["Dec 31, 2023", "1 January 2024"],
    ["2024年9月30日", "2024年10月1日"],
    ["45292,25", "45292,5"],
  ])("sees the order of %s and %s", (...times) => {
    expect(orderOf(...times)).toBe("oldest");
    expect(orderOf(...times.toReversed())).toBe("newest");
  });

  test("refuses an order that is mixed or ambiguous", () => {
    expect(problemsOf(() => orderOf("1", "3", "2"))).toMatchObject([
      { code: "log-order", line: 4 },
    ]);
    expect(problemsOf(() => orderOf("01/02/2024", "02/01/2024"))).toMatchObject([
      { code: "log-order" },
    ]);
    expect(orderOf("soon", "later")).toBeUndefined();
  });

  test("names each row that it cannot read", () => {
    const problems = problemsOf(() =>
      read(weapon, ["player;tier;item", "a;fiev;", "a;4;Chosen weapon", ";3;", "player;tier;item"]),
    );
    expect(problems.map(({ line }) => line)).toEqual([2, 3, 4]);
    expect(problems[0].message).toMatch('Did you mean "five"?');
    expect(problemsOf(() => read(weapon, ["a;b", "1;2"]))).toMatchObject([{ code: "no-header" }]);
  });
});
