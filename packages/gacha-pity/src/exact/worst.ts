import type { Machine } from "./machine.ts";

/** The states that cannot go on without a wanted item for ever, each after all that it leads to. */
export function boundedStates({ states, first, to, isWanted }: Machine): number[] {
  const [UNSEEN, OPEN, BOUNDED] = [0, 1, 2];
  const marks = new Uint8Array(states.length);
  const order: number[] = [];
  const next = first.slice();
  for (let root = 0; root < states.length; root++) {
    if (marks[root] !== UNSEEN) continue;
    const path = [root];
    marks[root] = OPEN;
    while (path.length > 0) {
      const state = path[path.length - 1];
      const edge = next[state]++;
      if (edge === first[state + 1]) {
        marks[state] = BOUNDED;
        order.push(state);
        path.pop();
      } else if (!isWanted[edge] && marks[to[edge]] !== BOUNDED) {
        // An open state lies on a cycle of misses, or leads to one. So does all of this path.
        if (marks[to[edge]] === OPEN) break;
        marks[to[edge]] = OPEN;
        path.push(to[edge]);
      }
    }
  }
  return order;
}

/** The most pulls that 0, 1, … `copies` wanted items can take. Infinity where there is no bound. */
export function worstCases(machine: Machine, bounded: readonly number[], copies: number): number[] {
  const { states, starts, first, to, isWanted } = machine;
  const worst = [0];
  let fewer = new Float64Array(states.length);
  while (worst.length <= copies) {
    const longest = new Float64Array(states.length).fill(Infinity);
    for (const state of bounded) {
      let most = 0;
      for (let edge = first[state]; edge < first[state + 1]; edge++)
        most = Math.max(most, (isWanted[edge] ? fewer : longest)[to[edge]]);
      longest[state] = 1 + most;
    }
    worst.push(longest[starts[0]]);
    fewer = longest;
  }
  return worst;
}
