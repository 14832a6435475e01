import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { auditLogs, auditReport, loadBanner, odds, startingState } from "../index.ts";
import { draw } from "../pull.ts";
import { freshCounters } from "../rules.ts";
import { bannerOf, example, fixture, problemsOf, uniform } from "../testing/banners.ts";
import { historiesOf } from "../testing/exports.ts";

const character = example("character");
const vector = (name, more) => loadBanner({ ...fixture(`vectors/${name}.yaml`), ...more });
const stored = (name) => [
  {
    name,
    bytes: [readFileSync(new URL(`../../../../fixtures/gacha/vectors/${name}`, import.meta.url))],
  },
];
const text = (content, name = "log.csv") => [{ name, bytes: [new TextEncoder().encode(content)] }];
const csv = (header, rows) => text([header, ...rows].join("\n"));
const refusal = (...args) =>
  problemsOf(() => auditLogs(...args))
    .map(({ message }) => message)
    .join("\n");
const notesOf = ({ warnings }) => warnings.map(({ message }) => message).join("\n");

test.each([
  ["uigf4.json", character, 300, /^$/],
  ["paimon.xlsx", vector("named"), 300, /^$/],
  ["wuwa.json", vector("wuwa"), 300, /^$/],
  ["empty-column.csv", character, 600, /^$/],
  ["mixed-banners.csv", vector("named", { pool: 400 }), 300, /^$/],
  ["doubled-rows.csv", character, 300, /100 rows repeated .* 1740830400000140000/],
  ["gap.csv", character, 260, /"pull" goes from 60 to 101/],
  ["other-language.csv", vector("named"), 600, /"Hero" never appears .* "Héros"/],
])("%s passes", (name, banner, pulls, notes) => {
  const result = auditLogs(banner, stored(name));
  expect(result).toMatchObject({ verdict: "passed", pulls, impossibleCount: 0 });
  expect(notesOf(result)).toMatch(notes);
});

test.each([
  ["mixed-banners.csv", '"301" (300 pulls), "200" (300 pulls). Say which'],
  ["featured-changes.csv", '"Knight banner", "Hero banner"'],
  ["rounded-ids.csv", "A spreadsheet has rounded"],
])("%s is refused", (name, message) =>
  expect(refusal(vector("named"), stored(name))).toContain(message),
);

test("periods say what was featured, by the log's banner or by date", () => {
  const audit = (...periods) =>
    auditLogs(vector("named", { periods }), stored("featured-changes.csv"));
  const byName = audit(
    { banner: "knight banner", featured: "Old Knight" },
    { banner: "Hero banner", featured: ["Hero"] },
  );
  expect(byName.rules.find(({ rule }) => rule === "guarantee").outcome).toBe("passed");
  const byDate = audit(
    { to: "2025-03-01 15:29", featured: "Old Knight" },
    { from: "2025-03-01 15:30", featured: { five: "Hero" } },
  );
  expect([byDate.verdict, byDate.rules]).toEqual(["passed", byName.rules]);
  expect(() => audit({ banner: "Hero banner", featured: "Hero" })).toThrow(
    'covers this "Old Knight" from "Knight banner"',
  );
  const mistyped = audit(
    { banner: "Knight banner", featured: "Knight" },
    { banner: "Hero banner", featured: "Hero" },
  );
  expect([mistyped.verdict, notesOf(mistyped)]).toEqual([
    "untested",
    expect.stringContaining('"Knight" never appears'),
  ]);
});

test("a tally counts as its pulls, where their order does not matter", () => {
  const charm = vector("charm");
  expect(auditLogs(charm, stored("tally.csv"))).toMatchObject({ verdict: "failed", pulls: 50 });
  expect(
    auditLogs(charm, csv("item;total", ["charm;8.000.000", "nothing;2.000.000"])),
  ).toMatchObject({ verdict: "passed", pulls: 1e7 });
  expect(refusal(character, csv("tier,count", ["5,4", "3,296"]))).toContain("lost the order");
  const drops = csv("item,count", ["charm,5", "charm,5", "nothing,1"]);
  expect(refusal(charm, drops)).toContain("--column count=count");
  expect(
    [{ count: "count" }, { count: "" }].map(
      (columns) => auditLogs(charm, drops, { columns }).pulls,
    ),
  ).toEqual([11, 3]);
});

test("too little data is untested, and a missing tier column is named once", () => {
  expect(auditLogs(character, csv("tier", ["3", "5", "3"]))).toMatchObject({
    passed: true,
    verdict: "untested",
  });
  for (const files of [
    csv("name,Farbe", ["a,3", "b,4"]),
    csv("a,b", ["1,2"]),
    text('{"list":[{"item_id":"1"},{"item_id":"2"}]}', "u.json"),
  ])
    expect(refusal(character, files)).toMatch(/^No column of tiers[^\n]*--column tier=HEADING\.$/);
});

test("nine hits in 630 pulls are ordinary, and the pity that is left goes into odds", () => {
  const tiers = Array.from({ length: 630 }, (_, i) =>
    i % 67 === 66 ? "5,no" : i % 8 === 0 ? "4," : "3,",
  );
  const banner = example("character", (_, top) => (top.featured.guarantee = false));
  const [{ hits, start }] = auditLogs(banner, csv("tier,featured", tiers)).standings;
  expect(hits).toMatchObject({ count: 9, atMost: expect.closeTo(0.489003, 6) });
  expect(odds(banner, { state: startingState(banner, start), items: ["five"] }).pulls.worst).toBe(
    90 - 27,
  );
});

test("a player is lucky only if under 5% get so many, whatever the chance of so few", () => {
  const coin = bannerOf("tiers: [{ id: five, rate: 50% }, { id: three }]");
  const reportOf = (hits) => {
    const tiers = Array.from({ length: 10 }, (_, i) => (i < hits ? "5" : "3"));
    return JSON.stringify(auditReport("Coin", auditLogs(coin, csv("tier", tiers))));
  };
  // In ten tosses, 8 or fewer heads is 1013/1024, yet 8 or more is 56/1024 and 9 or more 11/1024.
  expect(reportOf(8)).toMatch(/"ordinary".*98\.9258%.*Lucky: under 5% get so many/);
  expect(reportOf(9)).toContain('"lucky"');
});

test("Zenless Zone Zero's ranks are S, A and B, and its pools are not another game's", () => {
  const list = (ranks) => [
    { uid: 1, list: ranks.map((rank_type, i) => ({ gacha_type: "2", rank_type, id: `${i}` })) },
  ];
  const files = text(JSON.stringify({ hkrpg: list(["3"]), nap: list(["2", "4", "3"]) }), "u.json");
  const lettered = bannerOf("tiers: [{ id: S, rate: 1% }, { id: A, rate: 9% }, { id: B }]");
  expect(refusal(character, files, { pools: ["2"] })).toContain(
    '"hkrpg/2" (1 pull), "nap/2" (3 pulls)',
  );
  for (const banner of [character, lettered])
    expect(auditLogs(banner, files, { pools: ["nap/2"] }).standings).toMatchObject([
      { pulls: 3, hits: { count: 1 } },
    ]);
});

test("ids put shuffled rows in order, across more of them than are held at once", () => {
  const rows = historiesOf(character, { seed: 3, players: 7, each: 20_000 })
    .flat()
    .map(({ uid, id, time, rank }) => `${uid},${id},${time},${rank}`);
  const shuffled = rows.map((_, i) => rows[(i * 7919) % rows.length]);
  const { rules, pulls, verdict } = auditLogs(
    character,
    csv("uid,id,time,tier", [...shuffled, ...rows.slice(0, 50)]),
  );
  const counts = (all) => all.map(({ trials, hits }) => [trials, hits]);
  expect([verdict, pulls, counts(rules)]).toEqual([
    "passed",
    140_000,
    counts(auditLogs(character, csv("uid,id,time,tier", rows)).rules),
  ]);
});

test("one pull past hard pity fails, unless a pause could hide a gap that no pull number rules out", () => {
  const banner = bannerOf(
    "tiers: [{ id: top, rate: 1%, hardPity: 30 }, { id: low, aliases: [Common] }]",
  );
  const rows = (month) =>
    Array.from(
      { length: 31 },
      (_, i) =>
        `${i + 1},2025-0${i > 9 ? month : 1}-01 10:${10 + i}:00,${i === 30 ? "top" : "Common"}`,
    );
  expect(auditLogs(banner, csv("x,time,tier", rows(1))).impossible).toMatchObject([
    { line: 31, message: expect.stringContaining('this is "Common"') },
  ]);
  expect(auditLogs(banner, csv("x,time,tier", rows(8)))).toMatchObject({
    verdict: "untested",
    impossibleCount: 0,
  });
  expect(auditLogs(banner, csv("pull,time,tier", rows(8))).verdict).toBe("failed");
});

test("banners that a player goes back and forth between may be pools", () => {
  const files = csv("banner,tier", ["Event,3", "Standard,3", "Event,3"]);
  expect(refusal(character, files)).toContain('"Event", "Standard", which may each have a pity');
  expect(auditLogs(character, files, { pools: ["event"] }).pulls).toBe(2);
});

test.each(["spark", "boards"])("times tell the batches of %s from single pulls", (name) => {
  const banner = example(name);
  const [random, at, rows] = [uniform(4), freshCounters(banner), []];
  for (let seconds = 1e9; rows.length < 21_000; seconds += 7) {
    const bought = random() < 0.7 ? { ...banner, steps: [banner.single] } : banner;
    for (let pull = 0; pull < bought.steps[0].pulls; pull++)
      rows.push(`${seconds},${draw(bought, at, random).id}`);
  }
  expect(auditLogs(banner, csv("time,item", rows))).toMatchObject({
    verdict: "passed",
    impossibleCount: 0,
  });
});

test("a log that fails without its rounded ids is refused, and not held against the game", () => {
  const rows = Array.from({ length: 99 }, () => "1.74083E+18,3");
  expect(refusal(character, csv("id,tier", rows))).toContain("Export it again");
});
