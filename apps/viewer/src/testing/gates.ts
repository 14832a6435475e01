import { readFileSync } from "node:fs";
import { ROOT, scratch } from "../../../cli/src/testing/cli.ts";

/** A folder whose gates.json plays a few loadouts of the starter catalog, and fails a gate. */
export function smallGates(teams = 8) {
  const config = {
    ...JSON.parse(readFileSync(`${ROOT}/fixtures/combat/gates.json`, "utf8")),
    catalog: `${ROOT}/fixtures/combat/vectors/combat-starter-catalog.json`,
    report: "report.json",
    teams,
    decks: 12,
  };
  return scratch({ "gates.json": config });
}
