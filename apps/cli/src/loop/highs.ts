import type { Highs } from "@tickwork/loop-state";

/** Loaded only when needed, since it takes a moment. */
export async function highs(): Promise<Highs> {
  const { default: load } = await import("highs");
  return (load as unknown as () => Promise<Highs>)();
}
