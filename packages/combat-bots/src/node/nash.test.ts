import fc from "fast-check";
import { expect, test } from "vitest";
import { smallEquilibrium } from "../gates/equilibria.ts";
import { provenSupport, solveExactly } from "./exact.ts";
import { nashSolver } from "./nash.ts";

const supportOf = await nashSolver();
const game = (size, margin) =>
  Array.from({ length: size }, (_, i) =>
    Array.from({ length: size }, (_, j) => (i < j ? margin(i, j) : i > j ? 0 - margin(j, i) : 0)),
  );
/** Each index plays as this one of rock, scissors and paper. */
const hands = (...kinds) =>
  game(kinds.length, (i, j) => [0, 20, -20][(kinds[j] - kinds[i] + 3) % 3]);

test.each([
  ["rock, scissors, paper", hands(0, 1, 2), [0, 1, 2], null],
  ["the same with a cloned rock", hands(0, 0, 1, 2), [0, 1, 2, 3], null],
  ["all draws", hands(0, 0, 0, 0), [0, 1, 2, 3], [0]],
  ["three clones of a dominant loadout", hands(1, 0, 0, 0), [1, 2, 3], [1]],
  ["a strict pecking order", game(5, () => 4), [0], [0]],
  [
    "a pair that covers for each other",
    game(4, (i, j) => ({ "0,2": -2, "0,3": 4, "1,2": 4, "1,3": -2, "2,3": 0 })[[i, j]] ?? 0),
    [0, 1],
    [0, 1],
  ],
])("%s", (_, margins, support, small) => {
  expect(supportOf(margins)).toEqual(support);
  expect(smallEquilibrium(margins)).toEqual(small);
});

test("weights that are not a strictly complementary equilibrium prove nothing", () => {
  expect(provenSupport(hands(0, 1, 2), [1n, 1n, 2n])).toBeNull();
  expect(provenSupport(hands(0, 1, 2), [-1n, -1n, -1n])).toBeNull();
  expect(provenSupport(hands(0, 1, 2), [0n, 0n, 0n])).toBeNull();
  expect(provenSupport(hands(0, 0, 1, 2), [1n, 0n, 1n, 1n])).toBeNull();
});

test("on degenerate games, HiGHS's proposal and the whole-number simplex agree", () => {
  const margins = fc.array(fc.integer({ min: -2, max: 2 }), { minLength: 81, maxLength: 81 });
  fc.assert(
    fc.property(fc.integer({ min: 3, max: 9 }), margins, (size, cells) => {
      const matrix = game(size, (i, j) => cells[9 * i + j]);
      expect(supportOf(matrix)).toEqual(provenSupport(matrix, solveExactly(matrix)));
    }),
    { numRuns: 60 },
  );
});
