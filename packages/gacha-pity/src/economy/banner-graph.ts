import { type Graph, loadModel } from "@tickwork/loop-state";
import { type Banner, dependsOnPurchase } from "../banner/banner.ts";
import { boughtSingly } from "../pull.ts";
import { lowerBanners } from "./lower.ts";

export interface GraphOptions {
  /** The tickets to start with. Default 180. */
  readonly pulls?: number;
  /** Spend every ticket in hand within one step, and not one purchase a step. */
  readonly repeat?: boolean;
  readonly singles?: boolean;
}

/** The banner as a model of its own, in which the rule `buy` turns `tickets` into `copies`. */
export function bannerGraph(given: Banner, options: GraphOptions = {}): Graph {
  const { pulls = 180, repeat, singles } = options;
  const isSingly = singles || (given.single !== undefined && !dependsOnPurchase(given));
  const banner = isSingly ? boughtSingly(given) : given;
  const { pools, rules, ...rest } = lowerBanners(new Map([["banner", banner]]), new Set());
  const buy = {
    ...(repeat && { activation: "repeat" }),
    pay: { tickets: banner.single ? banner.steps[0].pulls : "banner.steps[banner.step].pulls" },
    do: [
      "let before = banner.copies",
      isSingly ? "pull banner" : "pull banner batch",
      "copies += banner.copies - before",
    ],
  };
  return loadModel({
    name: banner.name,
    run: { steps: repeat ? 1 : Math.max(1, pulls), track: ["copies"] },
    pools: { tickets: pulls, copies: 0, ...pools },
    ...rest,
    rules: { buy, ...rules },
  });
}
