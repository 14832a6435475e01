import fc from "fast-check";
import { expect, test } from "vitest";
import { fnv32, fnv64, hashDigits, keyedDraw, keyTail, sha256 } from "./index.ts";
import { sha256 as portableSha256 } from "./sha256-portable.ts";

const texts = fc.string({ unit: "binary" });

test("FNV-1a gives its authors' test values", () => {
  expect([fnv32(""), fnv32("a"), fnv32("foobar")]).toEqual([0x811c9dc5, 0xe40c292c, 0xbf9cf968]);
  expect([fnv64(""), fnv64("foobar")]).toEqual(["cbf29ce484222325", "85944171f73967e8"]);
});

test("FNV-1a 64 equals the algorithm worked on BigInt, on short and long texts", () => {
  fc.assert(
    fc.property(texts, fc.constantFrom(1, 900), (unit, times) => {
      let hash = 0xcbf29ce484222325n;
      for (const byte of Buffer.from(unit.repeat(times))) {
        hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
      }
      expect(fnv64(unit.repeat(times))).toBe(hash.toString(16).padStart(16, "0"));
    }),
  );
});

test("both SHA-256 builds give the FIPS 180 value and agree on any text", () => {
  expect(sha256("abc")).toBe("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  fc.assert(fc.property(texts, (text) => portableSha256(text) === sha256(text)));
});

test("a keyed draw gives Loop Studio's published value", () => {
  expect(keyedDraw("1|1|G|gate-route|0")).toBe(198040717);
});

test("the shortcuts for digits and for a fixed tail equal hashing the text", () => {
  const wholes = fc.oneof(
    fc.nat(20_000),
    fc.nat(),
    fc.maxSafeNat(),
    fc.constantFrom(2 ** 32 - 1, 2 ** 80),
  );
  fc.assert(
    fc.property(fc.integer(), wholes, texts, (state, whole, text) => {
      expect(hashDigits(state, whole) >>> 0).toBe(fnv32(`${BigInt(whole)}`, state));
      const { multiplier, table } = keyTail(text);
      const hash = Math.imul(state & ~255, multiplier) + table[state & 255];
      expect(hash >>> 0).toBe(fnv32(text, state));
    }),
  );
});
