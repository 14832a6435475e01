// The rule of the posture helper. Its numbers are recovered; its names are provisional.
import {
  type PostureOutcome,
  type PostureRequest,
  type PostureState,
  postureState,
  type Vector,
} from "./state.ts";

export const LEGS_SWIM = 25;
export const LEGS_STANDCR = 36;
export const LEGS_CRSTAND = 37;
const ANIMATION_TOGGLE = 128;

/** Masks of `flags`. Only their use here is known, not what they mean in the game. */
export const CROUCHED = 1;
export const FORCES_CROUCH = 2;
export const FORBIDS_CROUCH = 12;
/** The mask of `eflags` that lasts only while the player moves fast and holds down. */
const FAST_CROUCH = 1;

export const TYPE_DEAD = 3;
export const NO_GROUND = 1023;
export const LEVEL_SHALLOW = 1;
export const CROUCH_COST = 3000;
export const FAST_SPEED = 300;
export const FAST_UP = -10;
const TRANSITION_TIMER = 200;

const STANCES = {
  dead: { top: 45, height: -16 },
  crouched: { top: 24, height: 20 },
  swimming: { top: 10, height: -5 },
  standing: { top: 45, height: 38 },
} as const;

const f = Math.fround;

/** What the helper does to a state. Fields left out come from `BASE_STATE`. */
export function posture(fields: Partial<PostureState> = {}): PostureOutcome {
  return outcomeOf(postureState(fields));
}

export function outcomeOf(state: PostureState): PostureOutcome {
  let { flags, timer, resource, w92, eflags } = state;
  const requests: PostureRequest[] = [];
  const finish = ({ top, height }: { top: number; height: number }): PostureOutcome => ({
    flags,
    timer,
    resource,
    w92,
    eflags,
    height,
    ...box(top),
    requests,
  });
  if (returnsEarly(state)) return finish(STANCES.dead);

  if (mayCrouch(state)) {
    if (!(flags & CROUCHED)) {
      requests.push({ kind: "animation", animation: LEGS_STANDCR });
      timer = TRANSITION_TIMER;
      if (state.ground !== NO_GROUND)
        resource = Math.max(0, Math.trunc(f(f(resource) - CROUCH_COST)));
    }
    flags |= CROUCHED;
  } else if (mayStand(state)) {
    const { client, mask } = state;
    const standing = box(STANCES.standing.top);
    requests.push({ kind: "trace", start: "position", end: "position", ...standing, client, mask });
    if (state.trace0 === 0) {
      flags &= ~CROUCHED;
      w92 = 0;
      requests.push({ kind: "animation", animation: LEGS_CRSTAND });
      timer = TRANSITION_TIMER;
    }
  }

  requests.push({ kind: "sqrt", argument: speedSquared(state) });
  if (!(speedOf(state) >= FAST_SPEED && state.up <= FAST_UP)) eflags &= ~FAST_CROUCH;
  return finish(STANCES[stanceOf(flags, state.animation)]);
}

export function returnsEarly({ type, f240 }: PostureState): boolean {
  return type === TYPE_DEAD || f240 !== 0;
}

export function mayCrouch({ up, flags, level, timer }: PostureState): boolean {
  const wants = up < 0 || (flags & FORCES_CROUCH) !== 0;
  return wants && !(flags & FORBIDS_CROUCH) && level <= LEVEL_SHALLOW && timer === 0;
}

export function mayStand({ flags, timer, ground, level }: PostureState): boolean {
  const isSupported = ground !== NO_GROUND || level > LEVEL_SHALLOW;
  return (flags & CROUCHED) !== 0 && timer === 0 && isSupported;
}

export function stanceOf(flags: number, animation: number): "crouched" | "swimming" | "standing" {
  if (flags & CROUCHED) return "crouched";
  return (animation & ~ANIMATION_TOGGLE) === LEGS_SWIM ? "swimming" : "standing";
}

export function speedOf(state: PostureState): number {
  return f(Math.sqrt(speedSquared(state)));
}

function speedSquared({ vx, vy }: PostureState): number {
  return f(f(vx * vx) + f(vy * vy));
}

function box(top: number): { mins: Vector; maxs: Vector } {
  return { mins: [-15, -15, -24], maxs: [15, 15, top] };
}
