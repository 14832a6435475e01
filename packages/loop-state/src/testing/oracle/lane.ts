// How a lane's amounts follow from its inlets.
import type { Group, Lane, Limit, Link, Member } from "./group.ts";

export interface Arithmetic<Term> {
  readonly zero: Term;
  add(a: Term, b: Term): Term;
  subtract(a: Term, b: Term): Term;
  multiply(a: Term, b: Term): Term;
  divide(a: Term, b: Term): Term;
}

export const NUMBERS: Arithmetic<number> = {
  zero: 0,
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
};

export function sumAt<Term>(
  math: Arithmetic<Term>,
  terms: readonly Term[],
  links: readonly Link[],
): Term {
  let sum = math.zero;
  for (const { at } of links) sum = math.add(sum, terms[at]);
  return sum;
}

export function loadOn<Term>(math: Arithmetic<Term>, amounts: readonly Term[], limit: Limit): Term {
  let load = math.zero;
  for (const at of limit.plus) load = math.add(load, amounts[at]);
  for (const at of limit.minus) load = math.subtract(load, amounts[at]);
  return load;
}

export interface Spread<Term> {
  readonly math: Arithmetic<Term>;
  /** The amount or rate on each link. */
  readonly flows: readonly Term[];
  /** What each of the lane's inlets carries, or its `f`. */
  readonly sizes: readonly Term[];
  /** A Gate whose outputs carry nothing. */
  readonly endAt?: Member;
}

/** The lane's amounts, before any limit. */
export function spread<Term>(
  group: Group,
  lane: Lane,
  { math, flows, sizes, endAt }: Spread<Term>,
): Term[] {
  const amounts = new Array<Term>(group.places).fill(math.zero);
  lane.inlets.forEach(({ member, take, at }, i) => {
    amounts[at] = sizes[i];
    if (take) return;
    for (const link of [...member.takes, ...member.outputs])
      amounts[link.at] = math.multiply(flows[link.at], sizes[i]);
  });
  for (const member of lane.members) {
    const { node, inputs, takes, outputs, supplies } = member;
    if (member === endAt) continue;
    if (node.kind === "gate") {
      const throughput = sumAt(math, amounts, inputs);
      if (outputs.length === 1) {
        amounts[outputs[0].at] = throughput;
        continue;
      }
      const weight = sumAt(math, flows, outputs);
      for (const { at } of outputs)
        amounts[at] = math.divide(math.multiply(throughput, flows[at]), weight);
    } else if (supplies.length > 0) {
      const got = sumAt(math, amounts, supplies[0].links);
      const need = sumAt(math, flows, supplies[0].links);
      for (const { at } of [...takes, ...outputs])
        amounts[at] = math.divide(math.multiply(flows[at], got), need);
    }
  }
  return amounts;
}

/** An amount cut down to a limit. A result that only rounding keeps from being whole becomes whole. */
export function scale(amount: number, slack: number, load: number): number {
  const scaled = (amount * slack) / load;
  const whole = Math.floor(scaled + 0.5);
  return Math.abs(scaled - whole) <= 1e-14 * scaled ? whole : scaled;
}
