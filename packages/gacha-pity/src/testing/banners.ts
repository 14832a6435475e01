import { readFileSync } from "node:fs";
import { SplitMix64 } from "@tickwork/determinism";
import { parseDocument } from "@tickwork/documents";
import { loadBanner } from "../index.ts";
import { draw } from "../pull.ts";
import { freshCounters } from "../rules.ts";

export const fixture = (name) =>
  parseDocument(
    readFileSync(new URL(`../../../../fixtures/gacha/${name}`, import.meta.url), "utf8"),
  ).value;

/** An example banner, after `edit` has changed its file in place. */
export function example(name, edit = () => {}) {
  const file = fixture(`${name}.yaml`);
  edit(file, file.tiers[0]);
  return loadBanner(file);
}

export const bannerOf = (yaml) => loadBanner(parseDocument(yaml).value);

export function problemsOf(work) {
  try {
    work();
    return [];
  } catch (error) {
    if (!error.problems) throw error;
    return error.problems;
  }
}

export function uniform(seed) {
  const stream = SplitMix64.stream(seed, "test");
  return () => (stream.next() >>> 0) / 2 ** 32;
}

/** The pulls of players who take turns, each after `skipped(player)` pulls that the log lacks. */
export function logOf(banner, { players, each, seed = 1, skipped = () => 0 }) {
  const random = uniform(seed);
  const standings = Array.from({ length: players }, (_, player) => {
    const at = freshCounters(banner);
    for (let pull = skipped(player); pull > 0; pull--) draw(banner, at, random);
    return at;
  });
  return Array.from({ length: players * each }, (_, i) => ({
    line: i + 2,
    player: i % players,
    item: draw(banner, standings[i % players], random).index,
  }));
}

/** A small banner that mixes every mechanic but the box. */
export function randomBanner(seed) {
  const random = uniform(seed);
  const upTo = (most) => 1 + Math.floor(random() * most);
  const maybe = (value, chance = 0.4) => (random() < chance ? value : undefined);
  const tier = (id, isTop) => ({
    id,
    rate: upTo(20) / 100,
    ramp: maybe([
      { from: upTo(4), add: upTo(30) / 100 },
      ...(maybe([{ from: 6, add: upTo(3) / 10 - 0.1 }]) ?? []),
    ]),
    hardPity: maybe(1 + upTo(9), 0.6),
    resetByHigher: random() < 0.5,
    featured: maybe(
      {
        chance: upTo(9) / 10,
        items: [`${id} a`, { id: `${id} b`, weight: upTo(3) }],
        guarantee: maybe(upTo(2)),
        lossStreak: maybe({ winAt: 2, start: upTo(2) - 1, fall: maybe(1) }, 0.25),
        fatePoints: isTop ? maybe(upTo(2)) : undefined,
      },
      0.7,
    ),
    items: [`${id} c`, `${id} d`, ...(maybe([`${id} a`]) ?? [])],
  });
  const tiers = [tier("top", true), tier("mid", false), { id: "low" }];
  const step = () => {
    const promised = tiers[upTo(2) - 1];
    const featured = promised.featured && maybe(true);
    return {
      pulls: upTo(4),
      price: upTo(5),
      bonus: maybe(1, 0.2),
      rates: maybe([{ tier: "top", rate: upTo(30) / 100 }], 0.3),
      floor: maybe({ tier: promised.id, featured, upgrade: maybe("always") ?? "ifMissed" }, 0.6),
    };
  };
  const ceiling = () => maybe({ pulls: 3 + upTo(12), repeat: random() < 0.5 }, 0.3);
  const file = {
    tiers,
    copy: tiers[0].featured ? ["top a"] : maybe("top c"),
    ceiling: ceiling(),
    softCeiling: ceiling(),
    gift: maybe({ every: 5 + upTo(20), limit: maybe(1) }, 0.3),
    ...(maybe({ batch: step() }, 0.25) ??
      maybe({ steps: [step(), step()], repeatFrom: upTo(2) }, 0.25)),
  };
  if (file.batch) {
    file.batch.slots = maybe([
      { pull: upTo(file.batch.pulls), rates: [{ tier: "top", rate: 0.4 }] },
    ]);
    const batchRamp = maybe({ add: upTo(20) / 100, certainAfter: upTo(3) }, 0.6);
    if (batchRamp)
      Object.assign(tiers[upTo(2) - 1], { batchRamp, ramp: undefined, hardPity: undefined });
  }
  return JSON.parse(JSON.stringify(file));
}
