// The conformance check, the gates and a rated match, on an engine that was written elsewhere.
import { randomBytes } from "node:crypto";
import {
  checkEngine,
  loadAnyGatesConfig,
  playGates,
  summariseGates,
  workloadOf,
} from "@tickwork/combat-bots";
import { gateReport } from "@tickwork/combat-bots/node";
import { drawTicket, resumeClient, startClient, verifyMatch } from "@tickwork/combat-ratings";
import { report } from "../measure.ts";
import { showdown } from "./showdown.ts";

const { fault, matches } = checkEngine(showdown, { matches: 10 });
if (fault) throw new Error(`Seed ${fault.seed}: ${fault.message}`);
report("@pkmn/sim conforms on", matches, "matches");

const config = loadAnyGatesConfig({
  v: 1,
  seed: 42,
  engine: "showdown.ts",
  report: "none",
  matches_per_pair: 20,
});
const start = performance.now();
const tallies = playGates(showdown, config);
const seconds = (performance.now() - start) / 1000;
const [summary] = summariseGates(showdown, tallies, await gateReport(tallies));
report(
  "its gates, six random teams and two bots",
  workloadOf(showdown, config).matches / seconds,
  "matches/s",
);
for (const { what, unit, value, pass } of summary.verdicts) {
  report(
    `  ${pass ? "pass" : "FAIL"}  ${what}`,
    unit === "rate" ? 100 * value : value,
    unit === "rate" ? "%" : "",
  );
}
for (const line of summary.advice) console.log(`    ${line}`);

const [first, second] = summary.loadouts.map(({ ids }) => ids);
const request = {
  engine: "showdown",
  attacker: { fid: "ada", snapshot: first },
  defender: { level: 1, snapshot: second },
};
const ticket = drawTicket(showdown, request, { now: () => 0, randomBytes });
let client = startClient(showdown, ticket);
while (!client.outcome()) {
  client.play(client.suggest());
  client = resumeClient(showdown, client.save());
}
const { record, reason } = verifyMatch(showdown, ticket, client.submission(), 0);
if (record.status !== "verified") throw new Error(String(reason));
report("a rated match, reloaded at every turn, verifies after", client.steps(), "turns");
