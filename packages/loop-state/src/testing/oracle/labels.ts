import { EPSILON, type Label, type Pool } from "../../graph/plan.ts";

export interface LabelEffect {
  delta: number;
  clampAdjustment: number;
}

/** Applies one phase's labels in order to `level`, then clamps each edited Pool once. */
export function applyLabels(
  labels: readonly Label[],
  level: number[],
  committed: readonly number[],
): Map<Label, LabelEffect> {
  const effects = new Map<Label, LabelEffect>();
  const lastOn = new Map<Pool, LabelEffect>();
  for (const label of labels) {
    const { from, to, operator, operand } = label;
    const x = operand === "source" ? committed[from.index] : operand;
    const delta = operator === "+" ? x : operator === "-" ? 0 - x : x - level[to.index];
    level[to.index] += delta;
    const effect = { delta, clampAdjustment: 0 };
    effects.set(label, effect);
    lastOn.set(to, effect);
  }
  for (const [{ index, capacity }, effect] of lastOn) {
    const clamped = Math.min(Math.max(level[index], 0), capacity);
    if (Math.abs(clamped - level[index]) >= EPSILON)
      effect.clampAdjustment = clamped - level[index];
    level[index] = clamped;
  }
  return effects;
}
