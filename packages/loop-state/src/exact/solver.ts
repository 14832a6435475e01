// Chooses the part of the program to propagate, and puts the solver's refusals into words.
import { ProblemError, quote } from "@tickwork/documents";
import type { Graph } from "../graph/load.ts";
import { runningDiagnostic } from "../graph/warnings.ts";
import { grouped } from "../limits.ts";
import { Causes } from "../live/faults.ts";
import type { Lowering } from "../lowering/lowering.ts";
import { type Distribution, mixture } from "../metrics/estimate.ts";
import { runSeeds } from "../monte-carlo/runs.ts";
import { Stop } from "../program/interpreter.ts";
import { type Optimised, optimise } from "../program/optimise.ts";
import { type Block, eachStatement } from "../program/program.ts";
import { hasLuck, isOutput, reachedByLuck, slice, withDraws } from "../program/slice.ts";
import { Sampler } from "../sampling/sampler.ts";
import { type Observation, wholeRun } from "../sampling/whole-run.ts";
import type { ExactOptions } from "./exact.ts";
import { CountFell } from "./outcomes.ts";
import { OverBudget, Propagation } from "./propagate.ts";
import { Sparse } from "./states.ts";

const BUDGET = 400_000;

/** Steps that are sampled to look for a fault, where the solver cannot rule one out itself. */
const SEARCH_STEPS = 1_000_000;

/** The distribution of an observation's one output. */
export function solveExactly(
  graph: Graph,
  observation: Observation,
  options: ExactOptions,
): Distribution {
  const { budget = BUDGET, onDiagnostics } = options;
  const sample = (): number => {
    const sampler = new Sampler(graph, observation);
    let value = Number.NaN;
    const runs = Math.min(1000, Math.ceil(SEARCH_STEPS / observation.steps));
    sampler.run(runSeeds(1, graph.luck), 0, runs, (outputs) => {
      value = outputs[0];
    });
    onDiagnostics?.(sampler.takeDiagnostics(), graph);
    return value;
  };
  const { model, program } = wholeRun(graph, observation, { purpose: "exact" });
  const whole = optimise({ ...program, body: withDraws(program.body, "distributions") });
  const needed = { ...whole, body: slice(whole.body, isOutput) };
  if (!hasLuck(whole.body)) return [[sample(), 1]];
  requireListable(model, needed.body);

  const propagate = (part: Optimised, allowance: number, usesCounter = true): Distribution => {
    const propagation = new Propagation(part, allowance);
    const { interpreter } = propagation;
    try {
      const distribution = propagation.run(usesCounter);
      onDiagnostics?.(
        [...interpreter.warned].map((each) => runningDiagnostic(part.warnings[each])),
        graph,
      );
      return mixture([{ weight: 1, distribution }]);
    } catch (error) {
      if (error instanceof Sparse) return propagate(part, allowance, false);
      if (error instanceof OverBudget)
        throw overBudget(model, part, interpreter.offsets, error, budget);
      if (error instanceof CountFell) throw countFell(model, error);
      if (!(error instanceof Stop)) throw error;
      // Look for the fault in sampled runs first, since those have a seed to replay. If none has
      // it, report it without one.
      sample();
      throw new Causes().error(graph, part.faults, error, undefined);
    }
  };
  // First try the whole program, so that even a rare fault or warning is found. If that costs too
  // much, keep only what the answer needs.
  if (sizeOf(needed.body) === sizeOf(whole.body)) return propagate(whole, budget);
  try {
    requireListable(model, whole.body);
    return propagate(whole, budget / 4);
  } catch (error) {
    if (!(error instanceof ProblemError) || !["over-budget", "not-exact"].includes(error.code))
      throw error;
  }
  const sampled = sample();
  if (!hasLuck(needed.body)) return [[sampled, 1]];
  return propagate({ ...whole, body: withGuards(whole.body, needed.body) }, budget);
}

function sizeOf(block: Block): number {
  let size = 0;
  eachStatement(block, () => size++);
  return size;
}

/**
 * The part that the answer needs, with the faults that depend on it alone, since an index must
 * still be checked before use.
 */
function withGuards(whole: Block, needed: Block): Block {
  const sites = new Set<unknown>();
  eachStatement(needed, ({ draw }) => sites.add(draw?.site));
  const others = new Set<unknown>();
  eachStatement(whole, (each) => each.draw && !sites.has(each.draw.site) && others.add(each));
  const tainted = reachedByLuck(whole, (each) => others.has(each));
  return slice(whole, (each) => isOutput(each) || (each.op === "fault" && !tainted.has(each)));
}

function requireListable({ b, sites }: Lowering, body: Block): void {
  eachStatement(body, ({ draw }) => {
    if (draw?.kind !== "other") return;
    const message = `${quote(sites.texts.get(draw.site))} in ${quote(b.sites[draw.site].elementId)} has endlessly many outcomes, and can reach the answer. Sample it with "loop sim".`;
    throw new ProblemError({ code: "not-exact", message });
  });
}

function countFell({ b, plan }: Lowering, { site }: CountFell): ProblemError {
  const gate = plan.actors.find(({ id }) => id === b.sites[site].elementId);
  const message = `${quote(gate?.id)} draws by ${quote(gate?.drawBy?.id)}, which can fall and so bring an old roll back. Count the rolls in a Pool that only rises, or sample with "loop sim".`;
  return new ProblemError({ code: "not-exact", message });
}

function overBudget(
  { pools }: Lowering,
  { homes }: Optimised,
  offsets: readonly number[],
  { variety }: OverBudget,
  budget: number,
): ProblemError {
  const varied = pools
    .map(({ id, domain, members, place }) => {
      const { ref } = place();
      const cells = domain
        ? members.map((_, member) => offsets[ref] + member)
        : [homes.get(ref)?.ref ?? -1];
      const counts = cells.map((cell) => variety.get(cell) ?? 1);
      return {
        id,
        count: counts.reduce((product, count) => product * count, 1),
        isFamily: domain !== undefined,
      };
    })
    .filter(({ count }) => count > 1)
    .sort((a, b) => b.count - a.count)
    .slice(0, 4)
    .map(({ id, count, isFamily }) =>
      isFamily ? quote(id) : `${quote(id)} (${grouped(count)} values)`,
    );
  const cause =
    varied.length > 0
      ? `The states multiply in ${varied.join(", ")}`
      : "There are too many outcomes";
  const message = `An exact answer is over the budget of ${grouped(budget)}. ${cause}. Sample it with "loop sim", take fewer steps, or raise the budget.`;
  return new ProblemError({ code: "over-budget", message });
}
