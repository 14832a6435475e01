// Keyed draws without strings. `seedHash` is the hash of `seed|`, and `head` that of `seed|step`.
import { FNV32_BASIS, FNV32_PRIME } from "@tickwork/determinism";
import type { Edge, Flow } from "../graph/plan.ts";
import type { Code } from "./code.ts";
import type { Layout } from "./layout.ts";

export const DRAW_RANGE = 2 ** 32;

export function hashByte(hash: string, byte: string | number): string {
  return `Math.imul(${hash} ^ ${byte}, ${FNV32_PRIME})`;
}

export const SEED_HASH: string = hashByte(`hashDigits(${FNV32_BASIS}, seed)`, "|".charCodeAt(0));

/**
 * Keeps `target` at the hash of `prefix` and the digits of `counter`, which counts up from 1.
 * Nine times in ten only the last digit changes, and that costs one multiplication.
 */
export function odometer(
  counter: string,
  prefix: string,
  target: string,
): { start: string; tick: string } {
  const [ones, tens, upToTens, upToHundreds] = ["Ones", "Tens", "UpToTens", "UpToHundreds"].map(
    (part) => counter + part,
  );
  return {
    start: `let ${ones} = 48, ${tens} = 48, ${upToTens} = ${prefix}, ${upToHundreds} = ${upToTens};`,
    tick: `if (++${ones} === 58) {
${ones} = 48;
if (++${tens} === 58) { ${tens} = 48; ${upToHundreds} = hashDigits(${prefix}, (${counter} / 100) | 0); }
${upToTens} = ${hashByte(upToHundreds, tens)};
}
const ${target} = ${hashByte(upToTens, ones)};`,
  };
}

/** mulberry32, written out because a kernel has more draws than the compiler would inline. */
function emitScramble(code: Code, hash: string): string {
  const a = code.constant(`((${hash}) + 0x6d2b79f5) | 0`);
  const b = code.constant(`Math.imul(${a} ^ (${a} >>> 15), ${a} | 1)`);
  const c = code.constant(`${b} ^ (${b} + Math.imul(${b} ^ (${b} >>> 7), ${b} | 61))`);
  return code.constant(`(${c} ^ (${c} >>> 14)) >>> 0`);
}

/** A Gate's draw, below DRAW_RANGE. `counter` holds the value of its `drawBy` Pool, if any. */
export function emitGateDraw(code: Code, layout: Layout, id: string, counter?: string): string {
  const head = counter
    ? code.constant(
        `hashDigits(${hashByte("seedHash", "#".charCodeAt(0))}, Math.floor(${counter}))`,
      )
    : "head";
  return emitScramble(code, layout.hashTail(head, `|${id}|gate-route|0`));
}

export function emitRandomFlow(
  code: Code,
  layout: Layout,
  { id }: Edge,
  flow: Flow & { kind: "range" | "dice" },
): string {
  const roll = (hash: string, outcomes: number): string =>
    `Math.floor((${emitScramble(code, hash)} / ${DRAW_RANGE}) * ${outcomes})`;
  if (flow.kind === "range") {
    return code.constant(
      `${flow.low} + ${roll(layout.hashTail("head", `|${id}|flow-range|0`), flow.high - flow.low + 1)}`,
    );
  }
  const prefix = code.constant(layout.hashTail("head", `|${id}|flow-die|`));
  const sum = code.variable(0);
  const addDie = (hash: string): void => code.line(`${sum} += 1 + ${roll(hash, flow.sides)};`);
  if (flow.count <= 3) {
    for (let die = 0; die < flow.count; die++) addDie(hashByte(prefix, 48 + die));
  } else {
    code.line(
      `for (let die = 0; die < ${flow.count}; die++) ${code.block(() => addDie(`hashDigits(${prefix}, die)`))}`,
    );
  }
  return sum;
}
