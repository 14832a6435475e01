import { exact, loadModel } from "@tickwork/loop-state";
import { expect } from "vitest";
import { Goal } from "../goal.ts";
import { haul, loadBanner, withBanners } from "../index.ts";

/** A model that makes one purchase a step. */
export const economyOf = (file, buy) =>
  loadModel(withBanners({ banners: { event: file }, rules: { buy: { do: buy } } }));

/** Holds the economy's exact copies, and hits of `tier`, after so many purchases to the banner's. */
export function expectSameOdds(file, steps, tier?) {
  const banner = loadBanner(file);
  const seen = (pairs) => pairs.filter(([, chance]) => chance > 1e-10);
  for (const singles of file.batch ? [false, true] : [false]) {
    const graph = economyOf(file, file.batch && !singles ? "pull event batch" : "pull event");
    const purchases = new Goal(banner, { singles }).purchases();
    const { pulls } = Array.from({ length: steps + 1 }, () => purchases.next().value).at(-1);
    for (const items of tier ? [undefined, [tier]] : [undefined]) {
      const pool = items ? `event.hits[${tier}]` : "event.copies";
      const { distribution } = haul(banner, { singles, items, budget: { pulls } }).copies;
      expect(
        seen(exact(graph, { steps, tracked: [pool], budget: 5e6 }).final[pool].distribution),
        JSON.stringify({ file, singles, pool }),
      ).toEqual(seen(distribution).map(([value, chance]) => [value, expect.closeTo(chance, 10)]));
    }
  }
}
