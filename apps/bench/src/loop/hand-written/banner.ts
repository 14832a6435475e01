import {
  counterDraw,
  FNV32_BASIS,
  hashDigits,
  keyTail,
  runKey,
  scramble,
  siteKey,
} from "@tickwork/determinism";

const PRIME = 0x01000193;
const { multiplier, table } = keyTail("|roll_gate|gate-route|0");
// Branches go in edge id order: R, SR, SSR.
const BELOW_R = Math.ceil(0.943 * 2 ** 32);
const BELOW_SR = Math.ceil((0.943 + 0.051) * 2 ** 32);

/** 1,000 pulls as a plain loop, with the kernel's draws, hashing shortcuts and final values. */
export function playBanner(seed: number, finals: Float64Array, at: number): void {
  const steps = 1000;
  const seedHash = Math.imul(hashDigits(FNV32_BASIS, seed) ^ 124, PRIME);
  let pity = 0;
  let ssr = 0;
  let sr = 0;
  for (let tens = 0; tens * 10 <= steps; tens++) {
    const upToTens = tens === 0 ? seedHash : hashDigits(seedHash, tens);
    const last = 48 + Math.min(9, steps - tens * 10);
    for (let digit = tens === 0 ? 49 : 48; digit <= last; digit++) {
      const head = Math.imul(upToTens ^ digit, PRIME);
      const draw = scramble((Math.imul(head & -256, multiplier) + table[head & 255]) | 0);
      if (pity >= 89 || draw >= BELOW_SR) {
        ssr++;
        pity = 0;
      } else {
        sr += Number(draw >= BELOW_R);
        pity++;
      }
    }
  }
  finals[at + 1] = ssr;
  finals[at + 2] = sr;
  finals[at + 3] = steps - ssr - sr;
  finals[at + 4] = pity;
}

const ROLL = siteKey("|roll_gate|gate-route");

/** The same with Tickwork's generator. */
export function playOwnBanner(seed: number, finals: Float64Array, at: number): void {
  const key = runKey(seed);
  let pity = 0;
  let ssr = 0;
  let sr = 0;
  for (let step = 1; step <= 1000; step++) {
    const draw = counterDraw(key, ROLL, step);
    if (pity >= 89 || draw >= 0.943 + 0.051) {
      ssr++;
      pity = 0;
    } else {
      sr += Number(draw >= 0.943);
      pity++;
    }
  }
  finals[at + 1] = ssr;
  finals[at + 2] = sr;
  finals[at + 3] = 1000 - ssr - sr;
  finals[at + 4] = pity;
}
