/** Keeps ten prices of 0.99 from costing a hair over 9.90. */
export function roundMoney(amount: number): number {
  return Math.round(amount * 1e6) / 1e6;
}
