import type { Matrix } from "../gates/equilibria.ts";
import { type GateReport, reportOf } from "../gates/report.ts";
import type { Tallies } from "../gates/tallies.ts";
import { provenSupport, sharpen, solveExactly } from "./exact.ts";

/** The part of the `highs` package that is used here. */
interface Highs {
  solve(
    program: string,
    options: object,
  ): { Status: string; Columns: Record<string, { Primal?: number }> };
}

async function loadHighs(): Promise<Highs> {
  const { default: load } = await import("highs");
  return (load as unknown as () => Promise<Highs>)();
}

/** In the CPLEX LP format. The variable q is pA, so that the dense matrix is written only once. */
function programOf(margins: Matrix): string {
  const term = (margin: number, i: number): string =>
    margin === 0 ? "" : ` ${margin < 0 ? "-" : "+"} ${Math.abs(margin)} p${i}`;
  return [
    "Maximize",
    " t",
    "Subject To",
    // A is antisymmetric, so row j is minus column j.
    ...margins.map((row, j) => ` q${j}${row.map(term).join("")} = 0`),
    ...margins.map((_, j) => ` p${j} + q${j} - t >= 0`),
    `${margins.map((_, i) => term(1, i)).join("")} = 1`,
    "End",
  ].join("\n");
}

/** HiGHS's equilibrium, made exact. It may still be wrong. */
function propose(highs: Highs, margins: Matrix): bigint[] {
  const { Status, Columns } = highs.solve(programOf(margins), { output_flag: false });
  const guess = margins.map((_, i) => (Status === "Optimal" ? (Columns[`p${i}`].Primal ?? 0) : 0));
  return sharpen(margins, guess);
}

/** Gives a function for the loadouts that have weight in some equilibrium, proved exactly. */
export async function nashSolver(): Promise<(margins: Matrix) => number[]> {
  const highs = await loadHighs();
  return (margins) => {
    const support =
      provenSupport(margins, propose(highs, margins)) ??
      provenSupport(margins, solveExactly(margins));
    if (support === null) throw new Error("The Nash support could not be proved.");
    return support;
  };
}

/** Judges what the gates counted. Needs the `highs` package. */
export async function gateReport(tallies: Tallies): Promise<GateReport> {
  return reportOf(tallies, await nashSolver());
}
