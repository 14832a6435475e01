import { botMatch } from "@tickwork/combat-bots";
import {
  accountOf,
  type Engine,
  logHash,
  outcomeOf,
  type Pair,
  type Snapshot,
} from "@tickwork/combat-engines";
import { SplitMix64 } from "@tickwork/determinism";
import { type Command, Option } from "commander";
import { requireWritable } from "../shell/files.ts";
import { example, JSON_OUTPUT } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import { accountLines, BLOWS, writeLog } from "./account.ts";
import {
  addCareOptions,
  chooseEngine,
  type LoadoutOptions,
  loadoutOption,
  readLoadouts,
} from "./loadouts.ts";
import { CATALOG, EXAMPLE_CATALOG, levelOption, readCatalog, seedOption } from "./options.ts";

interface Options extends LoadoutOptions {
  readonly catalog: string;
  readonly engine?: Engine;
  readonly levelA?: number;
  readonly levelB?: number;
  readonly seed?: string;
  readonly blows?: boolean;
  readonly json?: boolean;
  readonly out?: string;
  readonly html?: string;
}

export function defineMatch(combat: Command): void {
  const command = combat
    .command("match")
    .description("play two bots against each other, and tell what happened")
    .addOption(CATALOG)
    .addOption(loadoutOption("--a", "slot 0's"))
    .addOption(loadoutOption("--b", "slot 1's"))
    .addOption(levelOption("--level-a", "slot 0's"))
    .addOption(levelOption("--level-b", "slot 1's"));
  addCareOptions(command)
    .addOption(
      new Option(
        "--engine <engine>",
        "the kind of match (default: what the loadouts are for)",
      ).choices(["duel", "lane"]),
    )
    .addOption(seedOption("the seed of every draw (default: 1)"))
    .addOption(BLOWS)
    .addOption(JSON_OUTPUT)
    .addOption(HTML)
    .option("--out <file>", "write the log to a file", requireWritable)
    .addHelpText(
      "after",
      example(
        `combat match ${EXAMPLE_CATALOG} --a mochi,pixel,diva --level-b 2 --out duel.json`,
        `combat match ${EXAMPLE_CATALOG} --engine lane --seed 7`,
      ),
    )
    .action(match);
}

function match(options: Options): void {
  const { seed = "1", blows, json } = options;
  const catalog = readCatalog(options.catalog);
  const engine = chooseEngine(catalog, options.engine, options);
  const snapshots = readLoadouts(
    engine,
    options,
    SplitMix64.stream(seed, "loadouts"),
  ) as Pair<Snapshot>;
  const levels = [options.levelA, options.levelB] as const;
  const log = botMatch(catalog, { engine: engine.name as Engine, snapshots, seed, levels });
  writeLog(options.out, log);
  writePage(options, "combat", () => ({ kind: "battle" as const, catalog: catalog.data, log }));
  present(
    { json },
    {
      json: () => ({
        ...outcomeOf(log),
        log_hash: logHash(log),
        account: accountOf(log, { blows, catalog }),
        log,
      }),
      text: () => accountLines(catalog, log, blows),
    },
  );
}
