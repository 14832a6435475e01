import { botMatch, replayWithBots } from "@tickwork/combat-bots";
import { inputOf, logHash, outcomeOf } from "@tickwork/combat-engines";
import { race, report } from "../measure.ts";
import { catalog, drawDeck } from "./loadouts.ts";

const TICK_SECONDS = 0.1;

const logs = Array.from({ length: 300 }, (_, seed) =>
  botMatch(catalog, { engine: "lane", seed: `${seed}`, snapshots: [drawDeck(), drawDeck()] }),
);
const played = logs.reduce((sum, log) => sum + (outcomeOf(log).at + 1) * TICK_SECONDS, 0);
// As a server gets them: a person's list in slot 0, and the strongest bot to work out in slot 1.
const inputs = logs
  .splice(0)
  .map((log) => ({ ...inputOf(log), players: [{ bot: false }, log.players[1]] }));

function verify(): void {
  for (const input of inputs) {
    const result = replayWithBots(catalog, input);
    if (!("ok" in result && logHash(result.ok.log))) throw new Error("A match did not replay.");
  }
}

const best = race({ verify }, 15);
report("lane verification, with bot, log and hash", inputs.length / best.verify, "matches/s");
report("  against real time", played / best.verify, "x", "100,000 or more");
