import {
  CROUCH_COST,
  CROUCHED,
  FAST_SPEED,
  FAST_UP,
  FORBIDS_CROUCH,
  FORCES_CROUCH,
  LEVEL_SHALLOW,
  mayCrouch,
  mayStand,
  NO_GROUND,
  outcomeOf,
  returnsEarly,
  speedOf,
  stanceOf,
  TYPE_DEAD,
} from "./posture.ts";
import { type PostureState, postureState } from "./state.ts";

export type PostureBranch =
  "early-return" | "crouch" | "hold-crouch" | "stand" | "stand-blocked" | "no-transition";

export interface PostureExplanation {
  readonly branch: PostureBranch;
  /** A sentence for each decision, in the order that the helper makes them. */
  readonly reasons: readonly string[];
}

/** Which way the helper goes for a state, and why. */
export function explainPosture(fields: Partial<PostureState> = {}): PostureExplanation {
  const state = postureState(fields);
  const branch = branchOf(state);
  if (branch === "early-return") {
    const cause =
      state.type === TYPE_DEAD ? `type is ${TYPE_DEAD}` : `f240 is ${state.f240}, not 0`;
    return { branch, reasons: [`It sets the bounds and height and returns, since ${cause}.`] };
  }
  return {
    branch,
    reasons: [...transitionReasons(state, branch), stanceReason(state), speedReason(state)],
  };
}

export function branchOf(state: PostureState): PostureBranch {
  if (returnsEarly(state)) return "early-return";
  if (mayCrouch(state)) return state.flags & CROUCHED ? "hold-crouch" : "crouch";
  if (mayStand(state)) return state.trace0 === 0 ? "stand" : "stand-blocked";
  return "no-transition";
}

function transitionReasons(state: PostureState, branch: PostureBranch): string[] {
  const { up, flags, level, timer, ground, trace0 } = state;
  const wish = up < 0 ? `up is ${up}` : `flags has mask ${FORCES_CROUCH}`;
  if (branch === "hold-crouch") return [`It stays crouched at no cost, since ${wish}.`];
  if (branch === "crouch") {
    return [
      `It crouches, since ${wish} and nothing forbids it.`,
      ground === NO_GROUND
        ? `That is free, since ground is ${NO_GROUND} (none).`
        : `On the ground that costs ${CROUCH_COST} of resource, in binary32 and down to 0.`,
    ];
  }
  const waiting = timer !== 0 && `timer is ${timer}, not 0`;
  const noEntry = `The crouch rule does not apply: ${causes(
    up >= 0 && !(flags & FORCES_CROUCH) && `up is ${up} and flags lacks mask ${FORCES_CROUCH}`,
    (flags & FORBIDS_CROUCH) !== 0 && `flags has mask ${flags & FORBIDS_CROUCH}`,
    level > LEVEL_SHALLOW && `level is ${level}, above ${LEVEL_SHALLOW}`,
    waiting,
  )}.`;
  if (branch === "stand")
    return [noEntry, "It stands up, since the trace found room: trace0 is 0."];
  if (branch === "stand-blocked")
    return [noEntry, `It cannot stand up, since the trace found no room: trace0 is ${trace0}.`];
  if (!(flags & CROUCHED)) return [noEntry];
  const isFalling = ground === NO_GROUND && level <= LEVEL_SHALLOW;
  const falling = isFalling && `ground is ${NO_GROUND} (none) and level is ${level}`;
  return [noEntry, `It does not try to stand up: ${causes(waiting, falling)}.`];
}

function stanceReason(state: PostureState): string {
  const { animation } = state;
  const stance = stanceOf(outcomeOf(state).flags, animation);
  const cause =
    stance === "crouched"
      ? `flags ends with mask ${CROUCHED} set`
      : `animation ${animation} is ${stance === "swimming" ? "" : "not "}LEGS_SWIM`;
  return `The box and height are the ${stance} ones, since ${cause}.`;
}

function speedReason(state: PostureState): string {
  const speed = speedOf(state);
  const against = causes(
    speed < FAST_SPEED && `the speed, ${speed}, is under ${FAST_SPEED}`,
    state.up > FAST_UP && `up is above ${FAST_UP}`,
  );
  return against === ""
    ? `Mask 1 of eflags is kept: the speed, ${speed}, is at least ${FAST_SPEED} and up is at most ${FAST_UP}.`
    : `Mask 1 of eflags is cleared: ${against}.`;
}

function causes(...all: (string | false)[]): string {
  return all.filter((cause) => cause !== false).join("; ");
}
