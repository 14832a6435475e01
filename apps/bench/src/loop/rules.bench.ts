import { readFileSync } from "node:fs";
import { withValues } from "@tickwork/loop-state";
import { race, report } from "../measure.ts";
import { playAlbum, playIdle, playLaunch, playRpg } from "./hand-written/rules.ts";
import { against, compiled, example, modelOf } from "./models.ts";

const rpg = readFileSync("fixtures/loop/rpg.yaml", "utf8");
let edits = 0;
const edited = (): unknown =>
  compiled(modelOf(rpg.replace("fight_xp: 30", `fight_xp: ${30 + edits++}`)), {
    runs: 1,
    steps: 840,
  })();
report(
  "loading, compiling and one run of rpg.yaml, at first",
  race({ edited }, 1).edited * 1000,
  "ms",
);
report("  after an edit", race({ edited }, 5).edited * 1000, "ms", "under 100");

const TARGET = "1 or more";
const whale = withValues(example("launch.yaml"), { pay_chance: 0.3, basket: 20, boost: 1.2 });
against("rpg", example("rpg.yaml"), { runs: 1000, steps: 840 }, playRpg, TARGET);
against(
  "album",
  example("album.yaml"),
  { runs: 10_000, steps: 400, tracked: ["dust", "dry_packs"] },
  playAlbum,
  TARGET,
);
against("launch", whale, { runs: 500_000, steps: 60 }, playLaunch, TARGET);
against(
  "idle",
  example("prestige.yaml"),
  { runs: 1, steps: 1440, tracked: ["lifetime", "owned"] },
  playIdle,
  TARGET,
  300,
);

/** One lookup by key, one by threshold, and one kept Register in each step. */
function withRows(rows: number): () => unknown {
  const table = Object.fromEntries(Array.from({ length: rows }, (_, i) => [3 * i, i % 7]));
  const model = {
    tables: { prices: table },
    pools: { gold: 0, owned: { for: "p in prices", initial: 1 } },
    registers: { worth: "sum(owned[p] * prices[p] for p in prices)" },
    rules: {
      buy: {
        do: [
          `let key = 3 * between(0, ${rows - 1})`,
          "gold += prices[key] + lookup(prices, key + 1) + owned[key] + worth",
        ],
      },
    },
  };
  return compiled(modelOf(JSON.stringify(model)), { runs: 50, steps: 50_000, tracked: ["gold"] });
}
const seconds = race({ few: withRows(100), many: withRows(1000) });
report(
  "1,000 rows and members / 100",
  seconds.many / seconds.few,
  "x",
  "about 1.5, as a search grows",
);
