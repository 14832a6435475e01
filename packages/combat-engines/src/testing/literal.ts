// The rules as docs/battles/rules.md words them, slowly and with none of the engines' code.
import { SplitMix64 } from "@tickwork/determinism";

export const div = (a, b) => Math.floor(a / b);
const WHEEL = ["lazy", "playful", "curious", "sassy", "shy", "chaotic"];

export function chart(attacker, defender) {
  if (!attacker || !defender) return 0;
  const distance = (WHEEL.indexOf(defender) - WHEEL.indexOf(attacker) + 6) % 6;
  return { 1: 1, 2: 1, 4: -1, 5: -1 }[distance] ?? 0;
}

export function damage(power, atk, advantage, crit) {
  if (power === 0) return 0;
  let value = (BigInt(power) * BigInt(atk)) / 64n;
  if (advantage === 1) value = (value * 13n) / 10n;
  if (advantage === -1) value = (value * 10n) / 13n;
  if (crit) value = (value * 3n) / 2n;
  return Math.min(Math.max(Number(value), 1), 2 ** 31 - 1);
}

function lookUp(table, x) {
  if (x <= table[0][0]) return table[0][1];
  for (let i = 1; i < table.length; i++) {
    const [[x0, y0], [x1, y1]] = [table[i - 1], table[i]];
    if (x <= x1) return y0 + div((y1 - y0) * (x - x0), x1 - x0);
  }
  return table.at(-1)[1];
}

export function chances({ care: tables }, { pet_trust_ppm: trust, soul }) {
  const disobey = Math.min(1e6, lookUp(tables.disobey, trust) + lookUp(tables.soul, soul));
  return { disobey, crit: lookUp(tables.crit, trust) };
}

export const stream = (seed, label) => SplitMix64.stream(seed, label);
export const higher = (a, b) => (a === b ? "draw" : Number(b > a));
