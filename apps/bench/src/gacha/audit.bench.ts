import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SplitMix64 } from "@tickwork/determinism";
import { parseDocument } from "@tickwork/documents";
import { initialState, loadBanner, pullBatch } from "@tickwork/gacha-pity";
import { race, report, tickwork } from "../measure.ts";

const [BANNER, PLAYERS, BATCH] = ["fixtures/gacha/character.yaml", 1000, 100];
const { value } = parseDocument(readFileSync(BANNER, "utf8"));
const banner = loadBanner({ ...(value as object), batch: { pulls: BATCH } });
const folder = mkdtempSync(join(tmpdir(), "tickwork-"));
const log = join(folder, "pulls.csv");
const stream = SplitMix64.stream(1, "log");
const states = Array.from({ length: PLAYERS }, () => initialState(banner));

function grow(rows: number): void {
  for (let round = 0; round < rows / PLAYERS / BATCH; round++) {
    const lines = states.flatMap((before, player) => {
      const { drops, state } = pullBatch(banner, before, () => (stream.next() >>> 0) / 2 ** 32);
      states[player] = state;
      return drops.map(
        ({ tier, featured }, i) => `p${player},${before.pulls + i},${tier},${featured}\n`,
      );
    });
    appendFileSync(log, lines.join(""));
  }
}

function audit(): { seconds: number; megabytes: number } {
  let megabytes = 0;
  const { seconds } = race(
    { seconds: () => ({ megabytes } = tickwork("gacha", "audit", BANNER, log)) },
    1,
  );
  return { seconds, megabytes };
}

writeFileSync(log, "player,pull,tier,featured\n");
grow(300_000);
const small = audit();
grow(2_700_000);
const large = audit();
rmSync(folder, { recursive: true });
report("audit of 3 million rows by 1,000 players", 3 / large.seconds, "million rows/s");
report("  time / that of 300,000 rows", large.seconds / small.seconds, "x", "10 or less");
report("  peak memory", large.megabytes, "MB");
report("  / that of 300,000 rows", large.megabytes / small.megabytes, "x");
