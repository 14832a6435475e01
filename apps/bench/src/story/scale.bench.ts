import { explore, type Game, loadGameFolder } from "@tickwork/turn-pipeline";
import { readGame } from "@tickwork/turn-pipeline/node";
import { race, report } from "../measure.ts";
import { EXAMPLE, opened, ringText, walk } from "./games.ts";

function loader(nodes: number): () => Game {
  const text = ringText(nodes);
  return () => loadGameFolder({ read: (file) => ({ text, file }) });
}

const loads = race({ small: loader(300), large: loader(3000) });
report("loading 3,000 nodes", loads.large * 1000, "ms");
report("3,000 nodes against 300", loads.large / loads.small, "x", "about 10");

// Every turn here enters a node and fires an event, so both histories grow.
const game = loader(300)();
const [early, late] = [100, 10_000].map((turn) => walk(game, opened(game), ["a", "b"], turn - 1));
const times = race(
  {
    early: () => walk(game, early, ["a", "b"], 256),
    late: () => walk(game, late, ["a", "b"], 256),
  },
  50,
);
report(
  "turns from 10,000 against 100, with growing histories",
  times.late / times.early,
  "x",
  "2 or less",
);

const began = performance.now();
const { turnsPlayed } = await explore(readGame(EXAMPLE));
const seconds = (performance.now() - began) / 1000;
report("exploring the example, 1,000 runs on one thread", seconds, "s");
report("  turns explored", turnsPlayed / seconds, "a second");
