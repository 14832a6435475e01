import { basename, dirname, sep } from "node:path";
import { auditLogs, type LogAudit } from "@tickwork/gacha-pity";
import { type Command, InvalidArgumentError, Option } from "commander";
import { warn } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { CSV_OUTPUT, decimal, example, repeated } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import type { Cell } from "../shell/text.ts";
import { auditLines, standingRows } from "./audit-view.ts";
import { logFiles, withShelves } from "./logs.ts";
import { addBannerOptions, type BannerOptions, readBanner, SINGLES } from "./options.ts";

interface Options extends BannerOptions {
  readonly pool?: string[];
  readonly column?: Record<string, string>;
  readonly order?: "oldest" | "newest";
  readonly fromStart?: boolean;
  readonly falseAlarm?: number;
  readonly perPlayer?: boolean;
}

export function defineAudit(gacha: Command): void {
  addBannerOptions(gacha.command("audit"))
    .description("hold real pulls to a banner's rules and rates, and say how lucky each player was")
    .argument("<banner>", "the banner file")
    .argument("<logs...>", "exported histories as CSV, .xlsx or JSON, or folders of them")
    .option(
      "--pool <id>",
      "the pity pool to read; repeat it for several that share their pity",
      repeated,
    )
    .option(
      "--column <role=heading>",
      "name a column, as in tier=Stars, or none, as in id=; may be repeated",
      column,
    )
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
    .option(
      "--per-player",
      "list every player's luck and pity; with --csv, in place of impossible pulls",
    )
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example(
        "gacha audit examples/gacha/character.yaml examples/gacha/pulls.csv",
        "gacha audit examples/gacha/character.yaml examples/gacha/wishes.json --pool 301",
      ),
    )
    .action(audit);
}

function column(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, role, heading] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (!role) throw new InvalidArgumentError("Expected a role and a heading, such as tier=Stars.");
  return { ...earlier, [role]: heading };
}

function audit(bannerFile: string, logs: string[], options: Options): void {
  const { banner } = readBanner(bannerFile, options);
  const files = logFiles(logs, options);
  const result = withShelves((shelves) =>
    auditLogs(banner, files, { ...options, columns: options.column, pools: options.pool, shelves }),
  );
  warn(result.warnings, options);
  if (!result.passed) failCheck();
  writePage(options, "gacha", () => ({
    kind: "audit",
    name: banner.name,
    file: logs.length > 3 ? `${logs.length} files` : logs.map((log) => basename(log)).join(", "),
    audit: withoutFolders({ ...result, warnings: [...banner.warnings, ...result.warnings] }, logs),
  }));
  const faultRows = (): Cell[][] => [
    ["line", "player", "rule", "message", "file"],
    ...result.impossible.map(({ line, player, rule, message, file }) => [
      line,
      player,
      rule,
      message,
      file ?? null,
    ]),
  ];
  present(options, {
    json: () => result,
    csv: options.perPlayer ? () => standingRows(result) : faultRows,
    text: () => auditLines(banner.name, result, options.perPlayer === true),
  });
}

/** A page is made to be passed on, so it does not tell where on this machine the logs were. */
function withoutFolders(result: LogAudit, logs: readonly string[]): LogAudit {
  const folders = [...new Set(logs.map((log) => dirname(log) + sep))].filter(
    (folder) => folder.length > 2,
  );
  folders.sort((a, b) => b.length - a.length);
  const shorten = (text: string): string =>
    folders.reduce((rest, folder) => rest.replaceAll(folder, ""), text);
  return JSON.parse(JSON.stringify(result), (_, value) =>
    typeof value === "string" ? shorten(value) : value,
  );
}
