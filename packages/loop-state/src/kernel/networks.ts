import { connected, unique } from "../collections.ts";
import {
  type Actor,
  type Edge,
  fixedSign,
  isRouter,
  type Pool,
  type Stage,
} from "../graph/plan.ts";
import { Cases } from "../step/cases.ts";
import type { Question } from "../step/schedule.ts";

/** Routers joined by resource edges. Each network is scheduled, and compiled, on its own. */
export interface Network {
  readonly routers: readonly Actor[];
  readonly edges: readonly Edge[];
  readonly pools: readonly Pool[];
  readonly cases: Cases;
  /** Whether `cases` holds every case. If not, it learns them as the runs meet them. */
  readonly complete: boolean;
}

/** The moves of one network whose slots lie in a range. */
export interface Span {
  readonly network: Network;
  readonly first: number;
  last: number;
}

/** The stage's networks, cut into spans in the order in which they move. */
export function spansOf(stage: Stage): Span[] {
  const neighbours = (router: Actor): Actor[] =>
    [...router.inputs.map((edge) => edge.from), ...router.outputs.map((edge) => edge.to)].filter(
      isRouter,
    );
  const spans = interleave(stage.routers, connected(stage.routers, neighbours).map(createNetwork));
  // Each span's code can grow with its whole network, so keep the total linear.
  const size = spans.reduce((sum, { network }) => sum + network.routers.length, 0);
  return size > 10_000 + 20 * stage.routers.length
    ? interleave(stage.routers, [createNetwork(stage.routers)])
    : spans;
}

/** Order matters only between networks that share a Pool, so most networks make one span. */
function interleave(routers: readonly Actor[], networks: readonly Network[]): Span[] {
  const networkOf = new Map(
    networks.flatMap((network) => network.routers.map((router) => [router, network] as const)),
  );
  const spans: Span[] = [];
  const latestOf = new Map<Network | Pool, Span>();
  for (const router of routers) {
    const network = networkOf.get(router) as Network;
    const open = latestOf.get(network);
    if (
      open &&
      (open === spans.at(-1) || network.pools.every((pool) => latestOf.get(pool) === open))
    ) {
      open.last = router.index;
      continue;
    }
    const span = { network, first: router.index, last: router.index };
    spans.push(span);
    for (const key of [network, ...network.pools]) latestOf.set(key, span);
  }
  return spans;
}

function createNetwork(routers: readonly Actor[]): Network {
  const edges = routers.flatMap((router) => [...router.takes, ...router.outputs]);
  const pools = unique(
    edges.flatMap(({ from, to }) => [from, to]).filter((end) => end.kind === "pool"),
  );
  const explored = exploreAll(routers);
  return {
    routers,
    edges,
    pools,
    cases: explored ?? new Cases(routers),
    complete: explored !== undefined,
  };
}

const EXPLORED_MAX = 32;

/** Every case, if there are few. */
function exploreAll(routers: readonly Actor[]): Cases | undefined {
  const cases = new Cases(routers);
  const scripts: number[][] = [[]];
  for (const script of scripts) {
    const given: number[] = [];
    cases.learn((question) => {
      const asked = given.length;
      const [usual, ...others] = asked < script.length ? [script[asked]] : answersTo(question);
      if (scripts.length <= EXPLORED_MAX)
        for (const other of others) scripts.push([...given, other]);
      given.push(usual);
      return usual;
    });
    if (scripts.length > EXPLORED_MAX) return undefined;
  }
  return cases.known.length === scripts.length ? cases : undefined;
}

function answersTo(question: Question): number[] {
  if (question.kind !== "pick") return [1, 0];
  const signs = question.branches.map((edge) => fixedSign(edge.flow));
  const picks = signs.flatMap((sign, index) => (sign === false ? [] : index));
  return signs.includes(true) ? picks : [...picks, -1];
}
