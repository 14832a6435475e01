// A network's schedule depends on a few questions. Where they have few answers between them, the
// program branches on them first, and each case is then straight-line arithmetic. Where they have
// many, the questions stay open, and the program works out the schedule in each step.
import { groupBy } from "../collections.ts";
import { compare } from "../expression/syntax.ts";
import {
  type Activator,
  type Actor,
  awaitsTrigger,
  type Edge,
  fixedActivity,
  fixedSign,
  isRelay,
} from "../graph/plan.ts";
import { Builder } from "../program/builder.ts";
import { type Expr, isConstant } from "../program/program.ts";
import { type Answers, type Schedule, scheduleOf } from "./schedule.ts";
import type { Turns } from "./turns.ts";

export type Question =
  | { readonly kind: "active"; readonly of: Actor }
  | { readonly kind: "positive"; readonly of: Edge }
  | { readonly kind: "pick"; readonly of: Actor; readonly turns: Turns };

export interface Fork {
  readonly question: Question;
  readonly answers: Map<number, Cases>;
}

/** The answers that lead to this case, with all that follow from them. */
export interface Case {
  readonly known: Record<Question["kind"], Map<Actor | Edge, number>>;
}

export type Cases = Fork | Case;

export interface Network {
  /** In id order. */
  readonly routers: readonly Actor[];
  readonly cases: Cases;
  /** The places at which something may move, as `Turns.place` counts them. */
  readonly places: ReadonlySet<number>;
}

/** Any network may have this many cases. A larger network may have more, in proportion to its size. */
const CASES_MIN = 64;
/** Listing a case takes time in proportion to the whole network, so this bounds cases times routers. */
const WORK_MAX = 2_000_000;

/**
 * How much to branch on, from the smallest program to the quickest: nothing; who is active; also
 * what joins routers into groups; also which of a Gate's other weights are above 0.
 */
const DEPTH = { nothing: 0, activity: 1, groups: 2, weights: 3 };

export function networkOf(routers: readonly Actor[], casesMax = Infinity): Network {
  const size = routers.reduce(
    (sum, { inputs, outputs }) => sum + 1 + inputs.length + outputs.length,
    0,
  );
  const most = Math.max(1, Math.min(Math.max(CASES_MIN, size), WORK_MAX / size, casesMax));
  for (let detail = DEPTH.weights; detail >= DEPTH.nothing; detail--) {
    const network = explore(routers, detail, most);
    if (network) return network;
  }
  throw new Error("A network without questions has one case.");
}

export function hasFixedWeight(gate: Actor, turns: Turns): boolean {
  return gate.outputs.some(({ flow, to }) => fixedSign(flow) && turns.cyclic(to as Actor) === 0);
}

/** Lists the cases by scheduling again and again, each time with the next set of answers. */
function explore(routers: readonly Actor[], detail: number, most: number): Network | undefined {
  const script: { fork: Fork; options: number[]; chosen: number }[] = [];
  const places = new Set<number>();
  const regions = regionsOf(routers);
  let root: Cases | undefined;
  for (let count = 1; count <= most; count++) {
    const b = new Builder();
    const known: Case["known"] = { active: new Map(), positive: new Map(), pick: new Map() };
    const thresholds = new Thresholds(regions);
    let depth = 0;
    const attach = (node: Cases): void => {
      const parent = script[depth - 1];
      if (parent) parent.fork.answers.set(parent.options[parent.chosen], node);
      else root = node;
    };
    const ask = (question: Question, needed: number, options: () => number[]): Expr => {
      const { kind, of } = question;
      if (detail < needed) return b.slot();
      if (!known[kind].has(of)) {
        const possible = options();
        if (possible.length > 1 && depth === script.length) {
          const fork = { question, answers: new Map() };
          attach(fork);
          script.push({ fork, options: possible, chosen: 0 });
        }
        known[kind].set(of, possible[possible.length > 1 ? script[depth++].chosen : 0]);
      }
      return known[kind].get(of) as number;
    };
    const schedule = scheduleOf(b, routers, {
      hasWeight: hasFixedWeight,
      isActive(router) {
        const fixed = fixedActivity(router);
        if (fixed !== undefined) return Number(fixed);
        const answer = ask({ kind: "active", of: router }, DEPTH.activity, () =>
          thresholds.options(router),
        );
        if (isConstant(answer)) thresholds.learn(router, answer);
        return answer;
      },
      isPositive(edge) {
        const fixed = fixedSign(edge.flow);
        if (fixed !== undefined) return Number(fixed);
        const { from, to } = edge;
        const isOpen =
          from.kind === "pool" || from.probabilistic || (from.kind !== "gate" && !isRelay(to));
        const needed = isRelay(to) ? DEPTH.groups : DEPTH.weights;
        return isOpen ? b.slot() : ask({ kind: "positive", of: edge }, needed, () => [1, 0]);
      },
      pick(gate, turns, matters) {
        if (matters === 0) return -1;
        if (matters !== 1 || !gate.outputs.some(({ to }) => isRelay(to))) return b.slot();
        return ask({ kind: "pick", of: gate, turns }, DEPTH.groups, () => pickOptions(gate, turns));
      },
    } satisfies Answers);
    attach({ known });
    for (const place of placesOf(schedule)) places.add(place);

    while (
      script.length > 0 &&
      ++script[script.length - 1].chosen === script[script.length - 1].options.length
    )
      script.pop();
    if (script.length === 0) return { routers, cases: root as Cases, places };
  }
  return undefined;
}

function pickOptions(gate: Actor, turns: Turns): number[] {
  const branches = gate.outputs.flatMap(({ flow, to }, index) =>
    fixedSign(flow) === false || turns.cyclic(to as Actor) === 1 ? [] : index,
  );
  return hasFixedWeight(gate, turns) ? branches : [...branches, -1];
}

function placesOf(schedule: Schedule): number[] {
  const { routers, moveTurn, place } = schedule;
  if (!routers.map(place).every(isConstant)) return routers.map(({ index }) => index);
  const starts = routers.filter((router) => router.takes.length > 0 || router.kind === "converter");
  const turns = starts.map(moveTurn);
  // With constant turns, the routers are in turn order.
  const movers = turns.every(isConstant) ? turns.map((turn) => routers[turn]) : routers;
  return movers.map((router) => place(router) as number);
}

const quantityOf = ({ from, threshold }: Activator): string =>
  `${from.index} ${threshold?.parameter?.index}`;

/** For each Pool that activators test, a value at, between and beyond each threshold. */
function regionsOf(routers: readonly Actor[]): Map<string, number[]> {
  const tests = groupBy(
    routers.flatMap(({ activators }) => activators),
    quantityOf,
  );
  return new Map(
    [...tests].map(([quantity, some]) => {
      const offsets = [...new Set(some.map(({ threshold }) => threshold?.offset ?? 0))].sort(
        (a, b) => a - b,
      );
      const gaps = offsets.slice(1).map((offset, i) => offset / 2 + offsets[i] / 2);
      return [quantity, [-Infinity, ...offsets, ...gaps, Infinity]];
    }),
  );
}

/** Rules out the cases that no value of a Pool can bring, such as two rate tiers at once. */
class Thresholds {
  private readonly possible: Map<string, number[]>;

  constructor(regions: Map<string, number[]>) {
    this.possible = new Map(regions);
  }

  private split(router: Actor): { quantity: string; passing: number[]; failing: number[] }[] {
    return [...groupBy(router.activators, quantityOf)].map(([quantity, tests]) => {
      const passes = (value: number): boolean =>
        tests.every(
          ({ comparison, threshold }) => threshold && compare(comparison, value, threshold.offset),
        );
      const values = this.possible.get(quantity) ?? [];
      return {
        quantity,
        passing: values.filter(passes),
        failing: values.filter((value) => !passes(value)),
      };
    });
  }

  options(router: Actor): number[] {
    const tests = this.split(router);
    if (tests.some(({ passing }) => passing.length === 0)) return [0];
    return hasOtherTests(router) || tests.some(({ failing }) => failing.length > 0) ? [1, 0] : [1];
  }

  learn(router: Actor, isActive: number): void {
    const tests = this.split(router);
    if (isActive) for (const { quantity, passing } of tests) this.possible.set(quantity, passing);
    else if (tests.length === 1 && !hasOtherTests(router))
      this.possible.set(tests[0].quantity, tests[0].failing);
  }
}

function hasOtherTests(router: Actor): boolean {
  return router.condition !== undefined || awaitsTrigger(router) || router.activation === "onStart";
}
