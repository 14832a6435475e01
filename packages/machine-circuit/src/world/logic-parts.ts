// The handlers of the built-in parts that have levels or state. They use only what a game's can.
import { LIMITS } from "../limits.ts";
import { fail } from "../result.ts";
import type { OwnPart } from "./own-part.ts";
import type { Behaviour } from "./parts.ts";

const gate = (test: (a: boolean, b: boolean) => boolean): Behaviour => ({
  update: (part) => part.set("out", test(part.isOn("a"), part.isOn("b"))),
});

const showState = (part: OwnPart): void => part.set("out", part.state.on);

const counter: Behaviour = {
  pulse(part, port) {
    const { state } = part;
    const wraps = port === "up" && state.count >= state.max;
    if (port === "reset" || wraps) state.count = 0;
    else if (port === "up") state.count++;
    else state.count = state.count === 0 ? state.max : Math.min(state.count - 1, state.max);
    // The count has wrapped whether or not the carry can be sent.
    if (wraps) part.send("carry");
  },
  update: (part) => part.set("count", part.state.count),
};

/** `pulses` and `flips` hold the ticks at which a pulse leaves and at which the level turns over. */
const delay: Behaviour = {
  pulse({ state, tick }) {
    if (state.pulses.length >= LIMITS.stateLength) return fail("delay_full");
    state.pulses.push(tick + state.ticks - 1);
    return undefined;
  },
  update(part) {
    const { state, tick } = part;
    const { pulses, flips } = state as { pulses: number[]; flips: number[] };
    const willBeOn = state.on !== (flips.length % 2 === 1);
    // If the list is full, the last change is undone instead, so that the level still ends up right.
    if (part.isOn("level_in") !== willBeOn) {
      if (flips.length < LIMITS.stateLength) flips.push(tick + state.ticks - 1);
      else flips.pop();
    }
    // A pulse that fell due while the part was dead is lost, as on a wire.
    for (const due of pulses) if (due === tick) part.send("out");
    for (const due of flips) if (due <= tick) state.on = !state.on;
    state.pulses = pulses.filter((due) => due > tick);
    state.flips = flips.filter((due) => due > tick);
    part.set("level_out", state.on);
    const next = Math.min(...state.pulses, ...state.flips);
    part.wakeAt(next === Infinity ? null : next);
  },
};

/** It goes by the world's tick, so clocks of one period agree whenever they were built. */
const clock: Behaviour = {
  update(part) {
    const { period } = part.state;
    const [phase, half] = [part.tick % period, Math.ceil(period / 2)];
    const runs = !part.isOn("stop");
    part.set("out", runs && phase < half);
    if (runs && phase === 0) part.send("tick");
    part.wakeAt(runs ? part.tick - phase + (phase < half ? half : period) : null);
  },
};

const button: Behaviour = {
  update(part) {
    const { state, tick } = part;
    if (state.is_pressed) {
      state.is_pressed = false;
      state.release_tick = tick + state.hold_ticks;
      part.send("pressed");
    }
    part.set("out", tick < state.release_tick);
    part.wakeAt(tick < state.release_tick ? state.release_tick : null);
  },
};

export const LOGIC_PARTS = {
  and: gate((a, b) => a && b),
  or: gate((a, b) => a || b),
  xor: gate((a, b) => a !== b),
  not: { update: (part) => part.set("out", !part.isOn("in")) },
  sr_latch: {
    update(part) {
      part.state.on = !part.isOn("reset") && (part.isOn("set") || part.state.on);
      showState(part);
    },
  },
  toggle: {
    pulse({ state }, port) {
      state.on = port === "in" ? !state.on : port === "set";
    },
    update: showState,
  },
  edge: {
    update(part) {
      const on = part.isOn("in");
      if (on !== part.state.on) part.send(on ? "rise" : "fall");
      part.state.on = on;
    },
  },
  counter,
  comparator: {
    update(part) {
      const [a, b] = [part.value("a"), part.isWired("b") ? part.value("b") : part.state.threshold];
      part.set("less", a < b);
      part.set("equal", a === b);
      part.set("greater", a > b);
    },
  },
  delay,
  clock,
  button,
  switch: { update: showState },
  sensor: {
    update(part) {
      part.set("value", part.state.value);
      part.set("out", part.state.value >= part.state.threshold);
    },
  },
  lamp: { update: (part) => part.set("lit", part.isOn("in")) },
} satisfies Record<string, Behaviour>;
