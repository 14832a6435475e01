// Banners patched at random between saves, against a ledger that the test keeps for itself.
import { expect, test } from "vitest";
import { carryOver, initialState, listPulls, loadBanner, restore } from "../index.ts";
import { randomBanner, uniform } from "../testing/banners.ts";

const stored = (state) => JSON.parse(JSON.stringify(state));
const pityOf = ({ misses, losses }) => ({ misses, losses });

/** Any generated banner under one id, with gifts and a spark that may come and go. */
function patched(random) {
  const upTo = (most) => 1 + Math.floor(random() * most);
  const maybe = (value) => (random() < 0.7 ? value : undefined);
  const file = randomBanner(upTo(10_000));
  if (random() < 0.3) file.tiers.splice(2, 0, { id: "extra", rate: 0.1, hardPity: 30 });
  if (random() < 0.3) file.tiers.at(-1).id = "rest";
  const gift = maybe({ every: upTo(30), limit: maybe(upTo(9)), at: maybe([upTo(60), upTo(60)]) });
  return { ...file, id: "one", gift, spark: maybe({ points: upTo(40), limit: maybe(upTo(9)) }) };
}

function giftsEarned({ every, limit = Infinity, at = [] } = { every: Infinity }, pulls) {
  return Math.min(limit, Math.floor(pulls / every)) + at.filter((pull) => pull <= pulls).length;
}

test("no gift or spark is lost or paid twice", () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = uniform(seed);
    let state = initialState(loadBanner(patched(random)));
    let [points, sparks, gifts] = [0, 0, 0];
    for (let patch = 0; patch < 8; patch++) {
      const file = patched(random);
      const banner = loadBanner(file);
      const { points: price = Infinity, limit = Infinity } = file.spark ?? {};
      const restored = restore(banner, stored(state));
      const isOwed =
        (points >= price && sparks < limit) || giftsEarned(file.gift, state.pulls) > gifts;
      expect(restored.changes.some(({ code }) => code === "gifts-due")).toBe(isOwed);

      const list = listPulls(banner, {
        state: restored.state,
        seed,
        pulls: Math.floor(25 * random()),
      });
      const owed = list.drops.map(({ pull }) => {
        const before = gifts + sparks;
        for (points++; points >= price && sparks < limit; sparks++) points -= price;
        gifts = Math.max(gifts, giftsEarned(file.gift, pull));
        return gifts + sparks - before;
      });
      expect(list.drops.map((drop) => drop.gifts)).toEqual(owed);
      state = list.state;
    }
  }
});

test("no pity is lost, and every change to the state is reported", () => {
  const seen = new Set();
  for (let seed = 0; seed < 40; seed++) {
    const random = uniform(seed);
    let state = initialState(loadBanner(patched(random)));
    for (let patch = 0; patch < 8; patch++) {
      const banner = loadBanner(patched(random));
      const { state: next, changes } = restore(banner, stored(state));
      const told = changes.map(({ message }) => message).join();
      const [before, after] = [state, next].map(({ tiers, kept }) => [...tiers, ...kept]);
      for (const tier of before) expect(after.map(pityOf)).toContainEqual(pityOf(tier));
      for (const [one, other] of [
        [state, next],
        [next, state],
      ])
        for (const tier of one.tiers) {
          const same = other.tiers.find(({ id }) => id === tier.id);
          if (same) expect(pityOf(same)).toEqual(pityOf(tier));
          else expect(told).toContain(`"${tier.id}"`);
        }
      expect(next.step !== state.step).toBe(changes.some(({ code }) => code === "step-gone"));
      for (const key of ["pulls", "fatePoints", "sinceCopy", "hasCopy", "granted"])
        expect(next[key]).toEqual(state[key]);
      expect(restore(banner, stored(next)).state).toEqual(next);
      for (const { code } of changes) seen.add(code);
      state = listPulls(banner, { state: next, seed, pulls: 12 }).state;
    }
  }
  expect([...seen].sort().join()).toBe(
    "gifts-due,step-gone,tier-back,tier-gone,tier-new,tier-renamed",
  );
});

test("through any run of banners, each group's pity is as the group's last banner left it", () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = uniform(seed);
    const left = new Map();
    let state = { version: 1 };
    for (let i = 0; i < 12; i++) {
      const pityGroup = `group ${Math.floor(3 * random())}`;
      const banner = loadBanner({ ...patched(random), id: `banner ${i}`, pityGroup });
      const start = carryOver(stored(state), banner);
      const fresh = [0, 1].map(() => ({ misses: 0, losses: 0 }));
      expect(start.tiers.slice(0, 2).map(pityOf)).toEqual(left.get(pityGroup) ?? fresh);
      expect(start).toMatchObject({ pulls: 0, fatePoints: 0, granted: { gifts: 0, sparks: 0 } });
      state = listPulls(banner, { state: start, seed: seed + i, pulls: 15 }).state;
      left.set(pityGroup, state.tiers.slice(0, 2).map(pityOf));
    }
  }
});
