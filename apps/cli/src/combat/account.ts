import { builtInEngine } from "@tickwork/combat-bots";
import { loadoutText } from "@tickwork/combat-bots/internal";
import { accountOf, type Catalog, type Log, logHash, type Passage } from "@tickwork/combat-engines";
import { canonicalJson } from "@tickwork/determinism";
import { Option } from "commander";
import { bold, dim, type Line } from "../shell/text.ts";
import { writeWhole } from "../shell/write.ts";

export const BLOWS = new Option("--blows", "in a lane, also tell every blow");

export function passageLines({ title, lines }: Passage): Line[] {
  return lines.map((line, i) => `${(i === 0 ? title : "").padEnd(10)}${line}`);
}

/** Who played, what happened, and the hash. */
export function accountLines(catalog: Catalog, log: Log, blows?: boolean): Line[] {
  const engine = builtInEngine(catalog, log.engine);
  const sides = log.players.map((player, slot) => {
    const who = player.bot ? `level ${player.manifest_level} bot` : "person";
    return `${"AB"[slot]} (${who}): ${loadoutText(engine, log.inputs.snapshots[slot])}`;
  });
  return [
    bold(`A ${log.engine} match, seed ${log.seed}`),
    ...sides,
    "",
    ...accountOf(log, { blows, catalog }).flatMap(passageLines),
    "",
    dim(`log hash  ${logHash(log)}`),
  ];
}

export function writeLog(file: string | undefined, log: Log): void {
  if (file !== undefined) writeWhole(file, [`${canonicalJson(log)}\n`]);
}
