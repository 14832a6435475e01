import { FNV32_BASIS, FNV32_PRIME, hashDigits, keyTail, scramble } from "@tickwork/determinism";

/** Loop Studio's draw, from the hash of `seed|step`, with the kernel's hashing shortcut. */
function siteOf(tail: string): (head: number) => number {
  const { multiplier, table } = keyTail(tail);
  return (head) => scramble((Math.imul(head & -256, multiplier) + table[head & 255]) | 0) / 2 ** 32;
}

const regen = siteOf("|energy_regen_to_energy|flow-range|0");
const loot = siteOf("|win_to_gold|flow-range|0");
const [die0, die1, die2] = [0, 1, 2].map((die) => siteOf(`|win_to_xp|flow-die|${die}`));
const [outcome, chest, roll, consider] = ["outcome", "open_chest", "roll", "consider"].map((gate) =>
  siteOf(`|${gate}|gate-route|0`),
);

/** `free-to-play.json` as a plain loop, with the final values that its settings track. */
export function playFreeToPlay(seed: number, finals: Float64Array, at: number): void {
  const seedHash = Math.imul(hashDigits(FNV32_BASIS, seed) ^ 124, FNV32_PRIME);
  let [energy, frustration, xp, level, gold, chests, ore, shards, gear] = [
    60, 0, 0, 1, 0, 0, 0, 0, 0,
  ];
  let [gems, tickets, pity, legends, heroes, purchases, gift] = [0, 0, 0, 0, 0, 0, 0];
  for (let day = 1, quits = false; day <= 180 && !quits; day++) {
    const head = hashDigits(seedHash, day);
    // What arrives in a day cannot be spent until the next.
    const battles = energy >= 30;
    const levelsUp = xp >= 200 && level < 60;
    const forges = gold >= 900 && ore >= 6;
    const upkeep = 0.02 * gold;
    const buys = gems >= 160;
    const summons = shards >= 10;
    const opens = chests >= 1;
    const mostUpkeep = forges ? gold - 900 : gold;
    quits = frustration >= 6;

    energy = Math.min(120, energy + 20 + Math.floor(regen(head) * 21));
    gems += gift + 60 + (day === 1 ? 800 : 0);
    if (quits) frustration--;
    if (battles) {
      energy -= 30;
      if (outcome(head) < 0.3) frustration++;
      else {
        xp +=
          3 +
          Math.floor(die0(head) * 20) +
          Math.floor(die1(head) * 20) +
          Math.floor(die2(head) * 20);
        gold += 100 + Math.floor(loot(head) * 101);
        chests++;
        frustration = Math.max(0, frustration - 1);
      }
    }
    if (day % 8 === 1 && day > 1 && consider(head) >= 0.95) {
      gems += 600;
      purchases++;
    }
    if (forges) {
      gold -= 900;
      ore -= 6;
      gear++;
    }
    gold -= Math.min(upkeep, mostUpkeep);
    gift = levelsUp ? 50 : 0;
    if (levelsUp) {
      xp -= 200;
      level++;
    }
    if (opens) {
      chests--;
      if (chest(head) < 0.8) ore++;
      else shards++;
    }
    if (tickets >= 1) {
      tickets--;
      const luck = pity < 29 ? roll(head) : 1;
      legends += Number(luck >= 0.98);
      heroes += Number(luck >= 0.85 && luck < 0.98);
      pity = luck >= 0.98 ? 0 : pity + 1;
    }
    if (buys) {
      gems -= 160;
      tickets++;
    }
    if (summons) {
      shards -= 10;
      heroes++;
    }
  }
  finals.set([gold, gems, level, gear, heroes, legends, purchases, frustration], at);
}
