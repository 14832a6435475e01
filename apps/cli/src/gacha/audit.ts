import { basename } from "node:path";
import { ProblemError } from "@tickwork/documents";
import {
  type Audit,
  Auditor,
  type Banner,
  type LogSummary,
  PullLog,
  type Verdict,
} from "@tickwork/gacha-pity";
import { type Command, InvalidArgumentError, Option } from "commander";
import { isProblemError, warn } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { CSV_OUTPUT, decimal, example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import { streamSheet } from "../shell/sheets.ts";
import { type Cell, count, type Line, number, table } from "../shell/text.ts";
import { addBannerOptions, type BannerOptions, readBanner, SINGLES } from "./options.ts";
import { Spool } from "./spool.ts";

interface Options extends BannerOptions {
  readonly column?: Record<string, string>;
  readonly order?: "oldest" | "newest";
  readonly fromStart?: boolean;
  readonly falseAlarm?: number;
}

const IMPOSSIBLE_SHOWN = 20;

export function defineAudit(gacha: Command): void {
  addBannerOptions(gacha.command("audit"))
    .description("hold a log of real pulls to a banner's rules and rates")
    .argument("<banner>", "the banner file")
    .argument("<log>", "a CSV file with one pull a row")
    .option("--column <role=heading>", "name a column, such as tier=Stars; may be repeated", column)
    .addOption(
      new Option(
        "--order <first>",
        "which pulls come first (default: as the log's times show)",
      ).choices(["oldest", "newest"]),
    )
    .option("--from-start", "the log holds each player's first pull, so no pity is unknown")
    .addOption(SINGLES)
    .option(
      "--false-alarm <chance>",
      "the most that an honest log may risk failing (default: 1%)",
      (text) => (text.endsWith("%") ? decimal(text.slice(0, -1)) / 100 : decimal(text)),
    )
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example("gacha audit examples/gacha/character.yaml examples/gacha/pulls.csv"),
    )
    .action(audit);
}

function column(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, role, heading] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!role) throw new InvalidArgumentError("Expected a role and a heading, such as tier=Stars.");
  return { ...earlier, [role]: heading };
}

async function audit(bannerFile: string, file: string, options: Options): Promise<void> {
  const { banner } = readBanner(bannerFile, options);
  const log = new PullLog(banner, { columns: options.column, order: options.order });
  const spool = new Spool();
  try {
    streamSheet(file, (row) => {
      const pull = log.read(row);
      if (pull) spool.add(pull);
    });
    const summary = log.end();
    show(banner, summary, judge(banner, spool, summary, file, options), file, options);
  } catch (error) {
    throw isProblemError(error)
      ? new ProblemError(error.problems.map((each) => ({ file, ...each })))
      : error;
  } finally {
    spool.close();
  }
}

function judge(
  banner: Banner,
  spool: Spool,
  { order, details, columns }: LogSummary,
  file: string,
  options: Options,
): Audit {
  const run = (backwards: boolean): Audit => {
    const auditor = new Auditor(banner, { ...options, details });
    spool.forEach(backwards, (pull) => auditor.add(pull));
    return auditor.report();
  };
  const result = run(order === "newest");
  const doubts = [
    columns.player === undefined &&
      "No column names the player, so all pulls count as one player's. See --column.",
    order === undefined &&
      `No pull number or date shows the order, so it counts as oldest first.${!result.passed && run(true).passed ? " The log passes with --order newest." : " See --order."}`,
  ].filter((doubt) => doubt !== false);
  warn(
    doubts.map((message) => ({ code: "log-assumed", message, file })),
    options,
  );
  return result;
}

function show(
  banner: Banner,
  log: LogSummary,
  result: Audit,
  file: string,
  options: Options,
): void {
  const { passed, pulls, players, falseAlarm, rules, impossibleCount } = result;
  const impossible = result.impossible.map((each) => ({
    ...each,
    player: log.players[each.player],
  }));
  const order = log.order ?? "oldest";
  const untested = rules.filter(({ outcome }) => outcome === "untested").length;
  if (!passed) failCheck();
  writePage(options, "gacha", () => ({
    kind: "audit",
    name: banner.name,
    file: basename(file),
    audit: { ...result, impossible },
  }));
  present(options, {
    json: () => ({ ...result, impossible, order, columns: log.columns }),
    csv: () => [
      ["line", "player", "rule", "message"],
      ...impossible.map(({ line, player, rule, message }) => [line, player, rule, message]),
    ],
    text: (): Line[] => [
      `${banner.name}: ${count(pulls, "pull")} by ${count(players, "player")}, ${order} first.`,
      `Columns: ${Object.entries(log.columns)
        .map(([role, heading]) => `${role}=${heading}`)
        .join(", ")}`,
      "",
      ...table(
        ["tier", "rule", "trials", "hits", "expected", "p", "outcome"],
        rules.map(verdictRow),
        [0, 1, 6],
      ),
      ...(impossibleCount > 0 ? ["", `${count(impossibleCount, "impossible pull")}:`] : []),
      ...impossible
        .slice(0, IMPOSSIBLE_SHOWN)
        .map(({ line, player, message }) => `${file}:${line}  ${player}  ${message}`),
      ...(impossibleCount > IMPOSSIBLE_SHOWN ? ["--csv lists more."] : []),
      "",
      {
        style: passed ? "green" : "red",
        text: `${passed ? "No fault found" : "Failed"}${untested > 0 ? `, with ${count(untested, "rule")} untested` : ""}. An honest log fails at most ${number(100 * falseAlarm)}% of the time.`,
      },
    ],
  });
}

function verdictRow({
  tier,
  rule,
  trials,
  hits,
  expected,
  pValue,
  outcome,
  parts,
  worst,
}: Verdict): Cell[] {
  const part = parts.length > 1 ? parts.find(({ of }) => of === worst) : undefined;
  const where =
    part &&
    `${typeof part.of === "number" ? "on pull " : ""}${part.of}: ${count(part.hits, "hit")}, expected ${number(part.expected, 4)}`;
  const counts = trials === 0 || rule === "items" ? [null, null] : [hits, number(expected, 5)];
  const p = pValue === undefined ? null : pValue < 1e-6 ? "<0.000001" : number(pValue, 2);
  return [tier, rule, trials, ...counts, p, where ? `${outcome} (${where})` : outcome];
}
