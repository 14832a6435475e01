// One player's run, with the actions that were taken on the way. It runs in a worker.
import * as loop from "@tickwork/loop-state";
import { graphOf } from "../../economy/ask.ts";
import type { Moment } from "../../economy/flow-diagram.tsx";
import type { Subject } from "../../economy/questions.ts";
import { pause } from "../../ui/serve.ts";

/** An action, taken after this step. */
export type Act = readonly [step: number, name: string];

export interface Playing {
  readonly subject: Subject;
  readonly seed: number;
  readonly acts: readonly Act[];
  readonly step: number;
}

export interface Played extends Moment {
  readonly step: number;
  readonly hasEnded: boolean;
  /** Each Pool and Register, with its change in this step. */
  readonly rows: readonly (readonly [id: string, value: number | null, change: number])[];
  readonly story: readonly string[];
  readonly actions: readonly loop.Action[];
}

/** The state after each step and its actions. Stepping on needs only the last. */
let kept: { key: string; graph: loop.Graph; states: loop.State[] } | undefined;

export async function play({ subject, seed, acts, step }: Playing): Promise<Played> {
  const key = JSON.stringify([subject, seed, acts]);
  if (kept?.key !== key) kept = { key, graph: graphOf(subject), states: [] };
  const { graph, states } = kept;
  const take = (at: number) => {
    const stepped = at === 0 ? undefined : loop.step(graph, states[at - 1], { seed });
    const before = states[at - 1] ?? loop.initialState(graph, { seed });
    let state = stepped?.state ?? before;
    const { fired = [], rules = [], events = [] } = stepped?.report ?? {};
    const report = { ...stepped?.report, fired: [...fired], rules: [...rules] };
    const told = (list: readonly loop.RuleEvent[]): string[] =>
      list.flatMap(({ kind, rule, text }) =>
        kind === "not-due" || rule.includes(".") ? [] : `${rule} ${text}`,
      );
    const story = [
      ...events.map(({ from, to, amount }) => `${from} → ${to}: ${amount}`),
      ...told(rules),
    ];
    for (const [, name] of acts.filter(([when]) => when === at)) {
      const isOffered = loop.listActions(graph, state).some((action) => action.name === name);
      const acted = isOffered ? loop.act(graph, state, name, { seed }) : undefined;
      state = acted?.state ?? state;
      if (!acted?.ok) {
        story.push(`You tried ${name}: ${acted?.message ?? "it is not on offer"}`);
        continue;
      }
      story.push(`You chose ${name}`, ...told(acted.events));
      report.fired.push(...acted.fired);
      report.rules.push(...acted.events);
    }
    return { before, state, report, story };
  };
  while (states.length < step && !states.at(-1)?.ended) {
    states.push(take(states.length).state);
    if (states.length % 50 === 0) await pause();
  }
  const reached = states.at(-1)?.ended ? Math.min(step, states.length - 1) : step;
  const { before, state, report, story } = take(reached);
  const readings = loop.readRegisters(graph, state);
  const shown = (all: readonly loop.Named[]): string[] =>
    all.flatMap(({ id, isHidden }) => (isHidden ? [] : id));
  return {
    step: reached,
    values: state.values,
    report,
    hasEnded: state.ended,
    rows: [
      ...shown(graph.pools).map(
        (id) => [id, state.values[id], state.values[id] - before.values[id]] as const,
      ),
      ...shown(graph.registers).map((id) => {
        const reading = readings[id];
        return [id, "value" in reading ? reading.value : null, 0] as const;
      }),
    ],
    story,
    actions: loop.listActions(graph, state),
  };
}
