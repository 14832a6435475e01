import { readFileSync } from "node:fs";
import { checkQvm, loadQvm, runQvm } from "@tickwork/qvm-posture";
import { race, report } from "../measure.ts";

/** ioquake3's C interpreter on this program: gcc 12 -O2, one AMD EPYC core. Stated, not run here. */
const C_MILLIONS = 677;

const image = loadQvm(readFileSync("fixtures/qvm/opcodes.qvm"));
function run(rounds: number, instructions: number, compileAfter?: number): void {
  if (runQvm(image, [3, rounds], { budget: instructions, compileAfter }).fault !== null)
    throw new Error("The benchmark did not finish within its exact budget.");
}

const best = race({
  tiered: () => run(1000, 752_719_052),
  interpreted: () => run(10, 7_527_242, Number.POSITIVE_INFINITY),
});
const millions = 752.719052 / best.tiered;
report("the evaluator, compiling and budget included", millions, "M instructions/s");
report(
  `  against the C interpreter's stated ${C_MILLIONS}`,
  millions / C_MILLIONS,
  "x",
  "0.25 or more",
);
report("where code may not be generated", 7.527242 / best.interpreted, "M instructions/s");

const small = readFileSync("fixtures/qvm/posture.qvm");
const large = Buffer.from(small);
const BSS_LENGTH_OFFSET = 28;
large.writeInt32LE(2_000_000, BSS_LENGTH_OFFSET);
const probe = (bytes: Buffer): void => {
  if (checkQvm(loadQvm(bytes), { helper: 20, animationHelper: 503 }).mismatches.length > 0)
    throw new Error("The helper disagreed with the oracle.");
};
const probes = race({ small: () => probe(small), large: () => probe(large) }, 40);
report("420 probes in 128 KiB of memory, loading included", probes.small * 1000, "ms");
report("the same in 2 MiB", probes.large / probes.small, "x", "about 1");
