/** A chance as a message or a store page shows it. It never rounds to 0% or 100% what is not. */
export function percent(chance: number, decimals = 4): string {
  const rounded = Number((100 * chance).toFixed(decimals));
  const misleads =
    (rounded < 10 ** (2 - decimals) && chance > 0) || (rounded === 100 && chance < 1);
  if (!misleads || decimals >= 12) return `${rounded.toFixed(decimals).replace(/\.?0+$/, "")}%`;
  return percent(chance, decimals + 1);
}
