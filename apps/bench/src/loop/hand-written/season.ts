import { counterDraw, runKey, siteKey } from "@tickwork/determinism";

const ROLL = siteKey("#|roll|gate-route");

/** `season.yaml` as a plain loop, with the engine's draws and final values. */
export function playSeason(seed: number, finals: Float64Array, at: number): void {
  const key = runKey(seed);
  let [gems, pulls, pity, legends, energy, ore, swords, forging] = [0, 0, 0, 0, 60, 0, 0, 0];
  for (let day = 1; day <= 180; day++) {
    const mines = Number(energy >= 40);
    const crafts = Number(ore >= 5);
    gems += day % 7 === 0 ? 550 : 150;
    energy = Math.min(120, energy + 50) - 40 * mines;
    ore += 2 * mines - 5 * crafts;
    forging = (forging << 1) | crafts;
    swords += (forging >> 3) & 1;
    for (; day % 21 === 1 && gems >= 160; pulls++, gems -= 160) {
      pity = counterDraw(key, ROLL, pulls) < 0.006 + 0.06 * Math.max(0, pity - 72) ? 0 : pity + 1;
      legends += Number(pity === 0);
    }
  }
  finals.set([gems, pulls, pity, legends, energy, ore, swords], at);
}
