import { deriveGenerator } from "@tickwork/determinism";
import { expect, test } from "vitest";
import {
  carryOver,
  haul,
  initialState,
  listPulls,
  loadBanner,
  pull,
  pullBatch,
  restore,
  seeded,
  simulate,
  startingState,
} from "../index.ts";
import { example, fixture, problemsOf } from "../testing/banners.ts";

const [character, weapon] = [example("character"), example("weapon")];
const UNLUCKY = () => 0.999_999;
const codeOf = (work) => problemsOf(work)[0]?.code;
const sparkAt = (points) => example("spark", (file) => (file.spark.points = points));

/** The pulls, up to `last`, that bring a gift. */
function giftPulls(banner, state, last) {
  const { drops } = listPulls(banner, { state, pulls: last - state.pulls, singles: true });
  return drops.flatMap(({ pull, gifts }) => Array(gifts).fill(pull));
}

test("pity and the guarantee reach a top tier of another id", () => {
  const next = example("character", (file, top) => {
    [file.name, top.id] = ["Next", "SSR"];
  });
  const state = carryOver(startingState(character, { pity: 85, guarantee: true }), next);
  expect(state.tiers[0]).toEqual({ id: "SSR", misses: 85, losses: 1 });
});

test("pity stays in its group, and waits there for the group's next banner", () => {
  const onWeapon = carryOver(startingState(character, { pity: 85, guarantee: true }), weapon);
  expect(onWeapon.tiers).toEqual(initialState(weapon).tiers);
  const back = carryOver(pull(weapon, onWeapon, UNLUCKY).state, character);
  expect(back.tiers[0]).toEqual({ id: "five", misses: 85, losses: 1 });
  expect(carryOver(back, weapon).tiers[0].misses).toBe(1);
});

test("a player who comes back to an open banner has the shared pity, and their own points", () => {
  const [a, b] = ["a", "b"].map((id) => example("spark", (file) => (file.id = id)));
  const onA = startingState(a, { pulls: 150, pity: 7 });
  const onB = pull(b, carryOver(onA, b), UNLUCKY).state;
  expect(carryOver(onB, a, onA)).toMatchObject({ pulls: 150, tiers: [{ misses: 8 }, {}, {}] });
});

test("another banner's state is refused, and an id lets a banner be renamed", () => {
  const state = initialState(example("step-up"));
  const codeWith = (edit) => codeOf(() => pullBatch(example("step-up", edit), state, UNLUCKY));
  expect(codeWith((file) => (file.name = "Next"))).toBe("wrong-banner");
  expect(codeWith((file) => (file.pityGroup = "other"))).toBe("wrong-banner");
  expect(codeWith((_, top) => (top.featured.items = ["Another"]))).toBe("wrong-banner");
  expect(codeWith((file) => Object.assign(file, { id: file.name, name: "New" }))).toBeUndefined();
  expect(codeOf(() => restore(character, state))).toBe("wrong-banner");
});

test("a lowered spark pays at once, and a raised one does not pay again", () => {
  const at199 = startingState(sparkAt(200), { pulls: 199 });
  expect(restore(sparkAt(150), at199).changes).toMatchObject([{ code: "gifts-due" }]);
  expect(giftPulls(sparkAt(150), at199, 450)).toEqual([200, 300, 450]);
  const paid = pull(sparkAt(200), at199, UNLUCKY);
  expect(paid.drop).toMatchObject({ gifts: 1, giftItem: "three-featured" });
  expect(giftPulls(sparkAt(250), paid.state, 700)).toEqual([450, 700]);
});

test("odds count what a patch has left owing", () => {
  const state = startingState(sparkAt(200), { pulls: 199 });
  const least = (pulls) =>
    haul(sparkAt(90), { state, budget: { pulls } }).copies.distribution[0][0];
  expect([least(0), least(10)]).toEqual([0, 2]);
});

test("a version 1 state counts as paid what its banner had given", () => {
  const { state, changes } = restore(sparkAt(200), {
    ...fixture("formats/state-1.json"),
    tiers: [],
    pulls: 230,
  });
  expect(changes[0].code).toBe("migrated");
  expect(giftPulls(sparkAt(250), state, 450)).toEqual([450]);
});

test("the stored samples open whole", () => {
  const { version: _, ...first } = fixture("formats/state-1.json");
  expect(restore(character, fixture("formats/state-1.json")).state).toMatchObject(first);
  expect(carryOver(fixture("formats/state-1.json"), character).tiers).toEqual(first.tiers);
  const second = fixture("formats/state-2.json");
  expect(restore(sparkAt(200), second)).toEqual({ state: second, changes: [] });
  expect(carryOver(second, character).tiers[0]).toEqual({ id: "five", misses: 60, losses: 1 });
});

test("a patch that a pull refuses is made by restore, which says so", () => {
  const box = (counts) =>
    loadBanner({ tiers: Object.entries(counts).map(([id, count]) => ({ id, count })) });
  const state = { ...initialState(box({ a: 1, b: 9 })), drawn: [{ id: "b", count: 5 }] };
  expect(codeOf(() => pull(box({ a: 1, b: 3 }), state, UNLUCKY))).toBe("bad-state");
  const restored = restore(box({ a: 1, b: 3 }), state);
  expect(restored.changes).toMatchObject([{ code: "box-changed" }]);
  expect(pull(box({ a: 1, b: 3 }), restored.state, UNLUCKY).drop.item).toBe("a");
  const twice = { version: 1, tiers: [{ id: "five", misses: 80 }, { id: "five" }] };
  expect(codeOf(() => restore(character, twice))).toBe("bad-state");
});

test("a banner with no batch sells none", () => {
  expect(codeOf(() => pullBatch(character, initialState(character), UNLUCKY))).toBe("no-batch");
});

test("a seed is a number or a decimal string", () => {
  const file = fixture("character.yaml");
  expect(simulate(file, { runs: 20, seed: "7" })).toEqual(simulate(file, { runs: 20, seed: 7 }));
  expect(seeded("7")(1, "tier")).toBe(seeded(7)(1, "tier"));
  expect(listPulls(character, { seed: "18446744073709551615" }).seed).toBe("18446744073709551615");
  for (const seed of ["seven", -1, 1.5, ""]) expect(codeOf(() => seeded(seed))).toBe("bad-option");
});

test("a pure-rand generator draws at the banner's rates", () => {
  const banner = loadBanner({
    tiers: [{ id: "a", rate: 0.3 }, { id: "b" }],
    batch: { pulls: 20_000 },
  });
  const { drops } = pullBatch(banner, initialState(banner), deriveGenerator(1, "pulls"));
  // Four standard deviations.
  expect(Math.abs(drops.filter(({ copy }) => copy).length - 6000)).toBeLessThan(260);
  for (const random of [{ next: () => [1, {}] }, 7])
    expect(codeOf(() => pull(banner, initialState(banner), random))).toBe("bad-roll");
});

test("a carryOver that is retried keeps the spark points", () => {
  const banner = example("spark", (file) => (file.id = "march"));
  const { state } = listPulls(banner, { pulls: 30, singles: true });
  expect(carryOver(state, banner)).toEqual(state);
});
