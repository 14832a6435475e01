import { readGame } from "@tickwork/turn-pipeline/node";
import { race, report } from "../measure.ts";
import { opened, sandboxFolder, walk } from "./games.ts";

/** PlotPlay's own engine at commit 8317b4b, on a two-core machine. It is stated, not run here. */
const BASELINE = { turnsPerSecond: 750, loadMilliseconds: 109 };
const DOWNTOWN = ["downtown_plaza", "downtown_station", "downtown_shops", "downtown_cafe"];
const TURNS = 10_000;

const folder = sandboxFolder();
if (folder === undefined) {
  console.log(
    "  Not measured: this needs PlotPlay's sandbox game, in the folder TICKWORK_CORPUS names.",
  );
} else {
  const first = race({ load: () => readGame(folder) }, 1).load * 1000;
  const later = race({ load: () => readGame(folder) }, 20).load * 1000;
  report("loading sandbox, the first time in a process", first, "ms");
  report("loading sandbox again", later, "ms");
  report("  against PlotPlay's stated 109 ms", BASELINE.loadMilliseconds / later, "x");

  const game = readGame(folder);
  const start = opened(game);
  const rate = TURNS / race({ walk: () => walk(game, start, DOWNTOWN, TURNS) }, 8).walk;
  report("goto turns on sandbox", rate, "a second");
  report("  against PlotPlay's stated 750", rate / BASELINE.turnsPerSecond, "x", "25 or more");

  const [early, late] = [100, 10_000].map((turn) => walk(game, start, DOWNTOWN, turn - 1));
  const times = race(
    { early: () => walk(game, early, DOWNTOWN, 200), late: () => walk(game, late, DOWNTOWN, 200) },
    50,
  );
  report("turns from 10,000 against turns from 100", times.late / times.early, "x", "2 or less");
}
