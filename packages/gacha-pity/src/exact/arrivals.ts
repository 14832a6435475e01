import { LIMITS, overBudget } from "../limits.ts";
import type { Machine } from "./machine.ts";
import { convolve, end, NEGLIGIBLE, type Series, total, trimmed } from "./series.ts";
import { Spread } from "./spread.ts";

/** For each state that a wanted item can leave the player in, when that happens. */
type Layer = Map<number, Series>;

/** With more states after a copy than this, pairing each with each costs more than it saves. */
const RENEWALS_MAX = 8;

interface ArrivalOptions {
  readonly horizon: number;
  readonly isBounded: boolean;
  /** About how many the caller will ask for, so that too large a job is refused early. */
  readonly copies: number;
  readonly workMax?: number;
}

/** The pull on which the first wanted item drops, then the second, and so on, up to the horizon. */
export function* arrivals(
  machine: Machine,
  { horizon, isBounded, copies, workMax = LIMITS.work }: ArrivalOptions,
): Generator<Series, never> {
  const walker = new Walker(machine, horizon, workMax);
  const renewals = new Set(machine.to.filter((_, edge) => machine.isWanted[edge]));
  const now = (state: number): Layer =>
    new Map([[state, { from: 0, chances: Float64Array.of(1) }]]);
  const waits = new Map<number, Layer>();
  const waitFrom = (state: number): Layer => {
    const wait = waits.get(state) ?? walker.untilWanted(now(state));
    waits.set(state, wait);
    return wait;
  };
  // Where every wait is bounded, each is walked once and the rest is convolution.
  const byWaits = (layer: Layer): Layer => {
    const parts = new Map<number, Series[]>();
    for (const [state, series] of layer) {
      for (const [next, wait] of waitFrom(state)) {
        parts.set(next, [...(parts.get(next) ?? []), convolve(series, wait)]);
        walker.work += (series.chances.length * wait.chances.length) / 2;
      }
    }
    return layerOf(
      [...parts].map(([state, each]) => [state, total(each)]),
      horizon,
    );
  };

  let layer = waitFrom(machine.starts[0]);
  for (let dropped = 1; ; dropped++) {
    yield total([...layer.values()]);
    const [before, known] = [walker.work, waits.size];
    layer = isBounded && renewals.size <= RENEWALS_MAX ? byWaits(layer) : walker.untilWanted(layer);
    const pace = waits.size === known ? walker.work - before : 0;
    if (walker.work + pace * Math.max(0, copies - dropped - 1) > workMax)
      throw overBudget("it needs too many copies at these rates");
  }
}

function layerOf(entries: [number, Series][], horizon: number): Layer {
  const cut = entries.map(([state, series]): [number, Series] => [state, trimmed(series, horizon)]);
  return new Map(cut.filter(([, { chances }]) => chances.length > 0));
}

/** Takes players through the machine one pull at a time. */
class Walker {
  work = 0;
  private readonly machine: Machine;
  private readonly horizon: number;
  private readonly workMax: number;
  private readonly spreads: readonly Spread[];

  constructor(machine: Machine, horizon: number, workMax: number) {
    this.workMax = workMax;
    this.machine = machine;
    this.horizon = horizon;
    this.spreads = [0, 1, 2].map(() => new Spread(machine.states.length));
  }

  untilWanted(layer: Layer): Layer {
    const entering = [...layer];
    const from = entering.reduce((least, [, series]) => Math.min(least, series.from), Infinity);
    const last = entering.reduce((most, [, series]) => Math.max(most, end(series)), 0);
    const leaving = new Map<number, number[]>();
    let [live, next, found] = this.spreads;
    for (let pull = from; pull < this.horizon && (pull < last || live.size > 0); pull++) {
      if (pull >= LIMITS.pulls) throw overBudget(`a player can need over ${LIMITS.pulls} pulls`);
      if (this.work > this.workMax) throw overBudget("its waits are too long for its many states");
      for (const [state, { from, chances }] of entering)
        if (pull >= from && pull - from < chances.length) live.add(state, chances[pull - from]);
      this.pullOnce(live, next, found);
      for (; found.size > 0; found.pop()) {
        const state = found.held[found.size - 1];
        const chances = leaving.get(state) ?? [];
        while (chances.length < pull - from) chances.push(0);
        chances.push(found.chances[state]);
        leaving.set(state, chances);
      }
      this.work += 4 * (entering.length + leaving.size);
      [live, next] = [next, live];
    }
    while (live.size > 0) live.pop();
    const left = [...leaving].map(([state, chances]): [number, Series] => [
      state,
      { from: from + 1, chances: new Float64Array(chances) },
    ]);
    return layerOf(left, this.horizon);
  }

  private pullOnce(live: Spread, missed: Spread, found: Spread): void {
    const { first, to, chance, isWanted } = this.machine;
    this.work += 12 * live.size;
    for (; live.size > 0; live.pop()) {
      const state = live.held[live.size - 1];
      const held = live.chances[state];
      if (held < NEGLIGIBLE) continue;
      for (let edge = first[state]; edge < first[state + 1]; edge++)
        (isWanted[edge] ? found : missed).add(to[edge], held * chance[edge]);
    }
  }
}
