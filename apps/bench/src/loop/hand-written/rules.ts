// The four rule models as a programmer would write them, with the engine's generator.
import { readFileSync } from "node:fs";
import { counterDraw, type DrawKey, runKey, siteKey } from "@tickwork/determinism";

const site = (rule: string, draw = 1): DrawKey => siteKey(`#|${rule}|draw-${draw}`);
const rowsOf = (name: string): string[][] =>
  readFileSync(`fixtures/loop/${name}`, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));

const [XP_TO_NEXT, GOLD_TO_NEXT] = [1, 2].map((column) => [
  0,
  ...rowsOf("levels.csv").map((row) => Number(row[column])),
]);
const REGEN = [120, 50, 70];
const FIGHT = site("fight");

export function playRpg(seed: number, finals: Float64Array, at: number): void {
  const key = runKey(seed);
  const heroes = [1, 1, 1, 1, 1];
  let [level, xp, gold, ore, energy, fights, strength] = [1, 0, 0, 0, 0, 0, 5];
  for (let session = 0; session < 840; session++) {
    energy = Math.min(100, energy + REGEN[session % 3]);
    const winRate = Math.min(Math.max(0.8 + 0.02 * (strength - 5 * level), 0.1), 0.95);
    for (; energy >= 10; energy -= 10) {
      if (counterDraw(key, FIGHT, fights++) >= winRate) continue;
      xp += 30;
      gold += 30 + 6 * level;
      ore += 2;
    }
    while (level < 60 && xp >= XP_TO_NEXT[level]) xp -= XP_TO_NEXT[level++];
    for (;;) {
      let cheapest = -1;
      for (let hero = 0; hero < 5; hero++)
        if (
          heroes[hero] < level &&
          (cheapest < 0 || GOLD_TO_NEXT[heroes[hero]] < GOLD_TO_NEXT[heroes[cheapest]])
        )
          cheapest = hero;
      if (cheapest < 0 || gold < GOLD_TO_NEXT[heroes[cheapest]] || ore < 3) break;
      gold -= GOLD_TO_NEXT[heroes[cheapest]++];
      ore -= 3;
      strength++;
    }
  }
  finals.set([level, xp, gold, ore, energy, ...heroes], at);
}

const RARITIES = [
  { name: "common", rate: 0.7, dust: 5, craft: 40 },
  { name: "rare", rate: 0.22, dust: 20, craft: 100 },
  { name: "epic", rate: 0.065, dust: 100, craft: 400 },
  { name: "legendary", rate: 0.015, dust: 400, craft: 1600 },
].map((rarity) => ({
  ...rarity,
  cards: rowsOf("cards.csv").flatMap(([, name], card) => (name === rarity.name ? card : [])),
}));
const [RARITY, CARD] = [site("open_pack"), site("open_pack", 2)];

/** Gives the dust and the dry packs. */
export function playAlbum(seed: number, finals: Float64Array, at: number): void {
  const key = runKey(seed);
  const owned = new Uint8Array(40);
  let toCraft = RARITIES.reduce((sum, { craft, cards }) => sum + craft * cards.length, 0);
  let [dust, dryPacks, rolls, cards] = [0, 0, 0, 0];
  for (let pack = 0; pack < 400 && dust < toCraft; pack++) {
    dryPacks++;
    for (let slot = 1; slot <= 3; slot++) {
      let tier = 3;
      if (slot < 3 || dryPacks < 20) {
        let left = counterDraw(key, RARITY, rolls++);
        for (tier = 0; tier < 3 && left >= RARITIES[tier].rate; tier++) left -= RARITIES[tier].rate;
      }
      const rarity = RARITIES[tier];
      const card = rarity.cards[Math.floor(counterDraw(key, CARD, cards++) * rarity.cards.length)];
      if (tier === 3) dryPacks = 0;
      if (owned[card]) dust += rarity.dust;
      else toCraft -= rarity.craft;
      owned[card] = 1;
    }
  }
  finals[at] = dust;
  finals[at + 1] = dryPacks;
}

const [SKILL, BOREDOM, SHOP] = [site("skill"), site("boredom"), site("shop")];

/** For the whale. */
export function playLaunch(seed: number, finals: Float64Array, at: number): void {
  const key = runKey(seed);
  let [x, square] = [0, 0];
  for (let tries = 0; square <= 0 || square >= 1; tries++) {
    x = 2 * counterDraw(key, SKILL, 0, 2 * tries) - 1;
    const y = 2 * counterDraw(key, SKILL, 0, 2 * tries + 1) - 1;
    square = x * x + y * y;
  }
  const skill = Math.exp(0.3 * x * Math.sqrt((-2 * Math.log(square)) / square));
  const boredom = counterDraw(key, BOREDOM, 0);
  let [revenue, passXp] = [0, 0];
  for (let day = 1; day <= 60 && (day === 1 || boredom < 0.4 / Math.sqrt(day - 1)); day++) {
    if (counterDraw(key, SHOP, day - 1) < 0.3) revenue += 20;
    passXp += 1000 * skill * 1.2;
  }
  finals[at] = revenue;
  finals[at + 1] = passXp;
}

const BASES = [10, 100, 1100, 12_000, 130_000, 1_400_000, 20_000_000, 330_000_000];
const GROWTHS = [1.07, 1.08, 1.09, 1.1, 1.11, 1.12, 1.13, 1.15];
const OUTPUTS = [0.1, 1, 8, 47, 260, 1400, 7800, 44_000];

/** Gives the lifetime's coins, and how many of each generator are owned. */
export function playIdle(_seed: number, finals: Float64Array, at: number): void {
  const owned = [1, 0, 0, 0, 0, 0, 0, 0];
  const prices = BASES.map((base, g) => base * GROWTHS[g] ** owned[g]);
  let [coins, lifetime] = [0, 0];
  for (let minute = 0; minute < 1440; minute++) {
    let output = 0;
    for (let g = 0; g < 8; g++)
      output +=
        OUTPUTS[g] * owned[g] * (owned[g] >= 100 ? 8 : owned[g] >= 50 ? 4 : owned[g] >= 25 ? 2 : 1);
    coins += 60 * output;
    lifetime += 60 * output;
    for (;;) {
      let cheapest = 0;
      for (let g = 1; g < 8; g++) if (prices[g] < prices[cheapest]) cheapest = g;
      if (coins < prices[cheapest]) break;
      coins -= prices[cheapest];
      prices[cheapest] = BASES[cheapest] * GROWTHS[cheapest] ** ++owned[cheapest];
    }
  }
  finals.set([lifetime, ...owned], at);
}
