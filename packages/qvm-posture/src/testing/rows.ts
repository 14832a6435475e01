import { floatFromBits } from "../binary32.ts";
import { fixture } from "./bytecode.ts";

const [header, ...lines] = fixture("qvm/vectors/posture.expected.csv")
  .toString()
  .trim()
  .split("\n");

/** What posture.qvm printed on three other engines: a state, and the helper's results for it. */
export const ROWS = lines.map((line) => {
  const cells = line.split(",").map(Number);
  const state = {};
  const expected = {};
  header.split(",").forEach((name, i) => {
    if (name.startsWith("out_")) expected[name.slice(4)] = cells[i];
    else if (name.endsWith("_bits")) state[name.slice(0, 2)] = floatFromBits(cells[i]);
    else state[name] = cells[i];
  });
  return { state, expected };
});
