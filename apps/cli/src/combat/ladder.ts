import type { Standing } from "@tickwork/combat-ratings";
import type { MatchStore, Rebuild, Rung, Settlement } from "@tickwork/combat-ratings/postgres";
import { type Command, Option } from "commander";
import { failCheck } from "../shell/exit.ts";
import { CSV_OUTPUT, example, JSON_OUTPUT, OUT, wholeNumber } from "../shell/options.ts";
import { note, type OutputOptions, present, type Views } from "../shell/output.ts";
import { type Cell, count, type Line, table } from "../shell/text.ts";
import { defenderOf, timeOf } from "./settlement.ts";
import { DATABASE, withStore } from "./store.ts";

interface Options extends OutputOptions {
  readonly database: string;
  readonly engine: string;
  readonly player?: string;
  readonly limit: number;
  readonly offset: number;
  readonly expire?: boolean;
  readonly rebuild?: boolean;
  readonly repair?: boolean;
}

export function defineLadder(combat: Command): void {
  const wholeStore = (flag: string, description: string): Option =>
    new Option(flag, description).conflicts(["player", "engine", "limit", "offset", "csv"]);
  combat
    .command("ladder")
    .description("show the standings or a player's matches, or check them against the records")
    .option("--engine <name>", "whose ladder: duel, lane, or the name of your own engine", "duel")
    .option("--player <id>", "show this player's matches, latest first")
    .option("--limit <n>", "how many rows", wholeNumber(1, 10_000), 20)
    .option("--offset <n>", "how many to pass over", wholeNumber(0, 1e9), 0)
    .option("--expire", "first settle every ticket that has run out, as a loss")
    .addOption(wholeStore("--rebuild", "rate every record again, and say what differs"))
    .addOption(wholeStore("--repair", "rebuild, and replace the ratings that differ"))
    .addOption(DATABASE)
    .addOption(JSON_OUTPUT)
    .addOption(CSV_OUTPUT)
    .addOption(OUT)
    .addHelpText(
      "after",
      example("combat ladder", "combat ladder --player ada", "combat ladder --rebuild"),
    )
    .action(ladder);
}

async function ladder(options: Options): Promise<void> {
  const { database, engine, player, limit, offset, repair = false } = options;
  let differs = false;
  const read = async (store: MatchStore): Promise<Views> => {
    if (options.expire) note(`${count(await store.expire(), "ticket")} had run out.`);
    if (options.rebuild || repair) {
      const rebuild = await store.rebuild({ repair });
      differs = rebuild.payouts.length > 0 || (!repair && rebuild.ratings.length > 0);
      return { json: () => rebuild, text: () => rebuildLines(rebuild, repair) };
    }
    const page = { engine, limit, offset };
    const where = `in the ${engine}${offset > 0 ? ` past the first ${offset}` : ""}`;
    if (player === undefined) return standingsViews(await store.ladder(page), where);
    return historyViews(await store.history({ ...page, fid: player }), player, where);
  };
  const views = await withStore({ database, create: false }, read);
  if (differs) failCheck();
  present(options, views);
}

function standingsViews(standings: readonly Rung[], where: string): Views {
  const header = ["rank", "player", "rating", "tier", "games"];
  const rows = standings.map((it) => [it.rank, it.fid, it.rating, it.tier, it.games]);
  return {
    json: () => ({ standings }),
    csv: () => [header, ...rows],
    text: () => (rows.length > 0 ? table(header, rows, [1]) : [`Nobody is rated ${where}.`]),
  };
}

function historyRow({ record, attacker, defender, payout }: Settlement, fid: string): Cell[] {
  const slot = record.attacker_fid === fid ? 0 : 1;
  const { before, after } = slot === 1 && defender ? defender : attacker;
  return [
    timeOf(record.verified_at),
    ...(slot === 0 ? ["attack", defenderOf(record)] : ["defence", record.attacker_fid]),
    record.winner === "draw" ? "draw" : record.winner === slot ? "win" : "loss",
    ...[after, after - before, slot === 0 ? payout : 0, record.status, record.match_id],
  ];
}

function historyViews(history: readonly Settlement[], fid: string, where: string): Views {
  const header = "time side opponent result rating change payout status match".split(" ");
  const rows = history.map((settlement) => historyRow(settlement, fid));
  return {
    json: () => ({ history }),
    csv: () => [header, ...rows],
    text: () =>
      rows.length > 0 ? table(header, rows, [0, 1, 2, 3, 7, 8]) : [`${fid} has no match ${where}.`],
  };
}

function rebuildLines({ records, ratings, payouts }: Rebuild, isRepaired: boolean): Line[] {
  const source = count(records, "record");
  if (ratings.length + payouts.length === 0) {
    return [`Every rating and payout agrees with the ${source}.`];
  }
  const show = (standing: Standing | null): Cell =>
    standing && `${standing.rating} after ${count(standing.games, "game")}`;
  const lines: Line[] = [
    `${count(ratings.length, "rating")} and ${count(payouts.length, "payout")} differ from the ${source}.`,
  ];
  if (ratings.length > 0) {
    const header = ["player", "engine", "stored", "rebuilt", "differs since"];
    const rows = ratings.map((it) => [
      ...[it.fid, it.engine, show(it.stored), show(it.rebuilt)],
      it.since_match_id ?? "after the last match",
    ]);
    const next = isRepaired ? "The rebuilt ratings are now stored." : "--repair replaces them.";
    lines.push("", ...table(header, rows, [0, 1, 2, 3, 4]), next);
  }
  if (payouts.length > 0) {
    const rows = payouts.map((it) => [it.match_id, it.fid, it.stored, it.rebuilt]);
    const header = ["match", "player", "paid", "rebuilt"];
    lines.push("", ...table(header, rows, [0, 1]), "A payout that was made is never changed.");
  }
  return lines;
}
