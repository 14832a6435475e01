// Judges the log before the game: a log fails only if no honest reading of it passes.
import { type Problem, ProblemError, quote } from "@tickwork/documents";
import { type Banner, dependsOnPurchase } from "../banner/banner.ts";
import { DAY } from "../moment.ts";
import { boughtSingly } from "../pull.ts";
import { type Audit, type AuditOptions, Auditor, type Purchase } from "./auditor.ts";
import {
  type Doubt,
  hiddenGaps,
  otherFeatures,
  requireNoDoubles,
  requireOnePool,
} from "./doubts.ts";
import { type LogFile, readLogFile } from "./files.ts";
import { History, type Turn } from "./history.ts";
import type { Order } from "./order.ts";
import { type LogOptions, type LogSummary, PullLog } from "./pull-log.ts";
import type { ResultReader } from "./results.ts";
import { memoryShelf, type Shelf } from "./sorter.ts";
import type { Standing } from "./standing.ts";
import { isTally } from "./tally.ts";

export interface LogAuditOptions
  extends LogOptions,
    Pick<AuditOptions, "falseAlarm" | "fromStart" | "singles"> {
  /** Makes a place for the pulls to wait in while they are sorted. Default: memory. */
  readonly shelves?: () => Shelf;
}

export interface LogAudit extends Omit<Audit, "impossible"> {
  readonly order: Order;
  readonly columns: LogSummary["columns"];
  /** The log's names for the pool that was read. */
  readonly pools: readonly string[];
  /** The first thousand. In JSON, `line` counts the entries of the list that `file` names. */
  readonly impossible: readonly (Omit<Audit["impossible"][number], "player" | "source"> & {
    readonly file?: string;
    readonly player: string;
  })[];
  readonly standings: readonly (Standing & { readonly player: string })[];
  /** What was wrong with the log, or had to be assumed. */
  readonly warnings: readonly Problem[];
}

/** One way to take the log. */
interface Reading {
  readonly reversesTies?: boolean;
  readonly singles?: boolean;
  readonly gaps?: Doubt;
  readonly features?: Doubt;
}

interface Trial {
  readonly auditor: Auditor;
  readonly audit: Audit;
}

/** Reads pull logs as they were exported, and holds them to a banner's rules. */
export function auditLogs(
  banner: Banner,
  files: Iterable<LogFile>,
  options: LogAuditOptions = {},
): LogAudit {
  const log = new PullLog(banner, options);
  const history = new History(options.shelves ?? memoryShelf);
  const warnings: Problem[] = [];
  for (const file of files)
    readLogFile(file, {
      named: options.columns ?? {},
      open: (source) => log.open(source),
      note: (problem) => warnings.push(problem),
      take: (row) => {
        const pull = log.read(row);
        if (pull) history.add(pull);
      },
    });
  const summary = log.end();
  warnings.push(...summary.notes);
  const judge = new Judge(
    options.singles ? boughtSingly(banner) : banner,
    summary,
    log.reader,
    history,
    options,
    warnings,
  );
  const { auditor, audit } = judge.verdict();
  const { columns, pools, players } = summary;
  const impossible = audit.impossible.map(({ source = 0, player, ...fault }) => ({
    ...history.placeOf({ source, line: fault.line }),
    ...fault,
    player: players[player],
  }));
  const standings = auditor.standings().map((standing, i) => ({ player: players[i], ...standing }));
  return { ...audit, order: judge.order, columns, pools, impossible, standings, warnings };
}

class Judge {
  order: Order;
  private readonly banner: Banner;
  private readonly log: LogSummary;
  private readonly reader: ResultReader;
  private readonly history: History;
  private readonly options: LogAuditOptions;
  private readonly warnings: Problem[];
  private readonly isTally: boolean;
  /** The pulls of a batch, if it matters which pulls were bought together. */
  private readonly batch?: number;
  /** Whether the log's times show which were. */
  private showsPurchases = false;
  private hasClock = false;
  private isInDoubt = false;

  constructor(
    banner: Banner,
    log: LogSummary,
    reader: ResultReader,
    history: History,
    options: LogAuditOptions,
    warnings: Problem[],
  ) {
    this.banner = banner;
    this.log = log;
    this.reader = reader;
    this.history = history;
    this.options = options;
    this.warnings = warnings;
    this.order = log.order ?? "oldest";
    this.isTally = isTally(banner, log, options.columns?.count !== undefined);
    this.batch = banner.single && dependsOnPurchase(banner) ? banner.steps[0].pulls : undefined;
    warnings.push(...history.settle(log, options.order, this.isTally));
  }

  verdict(): Trial {
    const { banner, log, history, warnings } = this;
    requireOnePool(banner, log, history, false);
    if (this.batch) this.findPurchases(this.batch);
    const counts = log.results.map(() => 0);
    const first = this.trial({}, counts);
    this.reader.requireOneFeature(log.results, counts, log.details, first.audit.passed ? 2 : 1);
    if (this.isTally) return this.concluded(first.audit.passed ? first : this.lastResort(first));

    const isOrderOpen =
      log.order === undefined &&
      history.hasOpenTies &&
      log.sources.every(({ reading }) => reading === undefined);
    const reversed =
      !first.audit.passed && history.hasOpenTies ? this.trial({ reversesTies: true }) : undefined;
    if (reversed?.audit.passed) {
      if (isOrderOpen) this.order = "newest";
      const message = isOrderOpen
        ? "No pull number or date shows the order. The log passes with --order newest, so it is read that way."
        : "No id orders the pulls of one moment. The log passes with those reversed, so it is read that way.";
      warnings.push({ code: "log-assumed", message });
      return this.concluded(reversed);
    }
    if (isOrderOpen)
      warnings.push({
        code: "log-assumed",
        message:
          "No pull number or date shows the order, so it counts as oldest first. See --order.",
      });
    return this.concluded(first.audit.passed ? first : this.lastResort(first));
  }

  private concluded(trial: Trial): Trial {
    if (trial.audit.verdict === "untested" && !this.isInDoubt)
      this.warnings.push({
        code: "too-few-pulls",
        message: "There are too few pulls from known counters to test the rarest tier's rate.",
      });
    return trial;
  }

  /** Before a log fails: refuses one that is suspect, and gives no verdict on one that a doubt would clear. */
  private lastResort(failed: Trial): Trial {
    const { banner, log, history } = this;
    const rounded = log.notes.find(({ code }) => code === "rounded-ids");
    if (rounded) {
      const message = `${rounded.message} Without them the log does not fit the rules, but rows may be repeated or out of order. Export it again, with that column as text.`;
      throw new ProblemError({ ...rounded, message });
    }
    requireOnePool(banner, log, history, true);
    if (!this.isTally) requireNoDoubles(log, history);
    const gaps = this.isTally ? undefined : hiddenGaps(history, failed.audit.impossible);
    const features = otherFeatures(log, this.reader, history);
    const mayBeSingles = this.batch !== undefined && !this.showsPurchases;
    const readings: (Reading | false | undefined)[] = [
      gaps && { gaps },
      features && { features },
      gaps && features && { gaps, features },
      mayBeSingles && this.hasClock && { singles: true },
    ];
    for (const reading of readings.filter((each) => each instanceof Object)) {
      const { auditor, audit } = this.trial(reading);
      if (!audit.passed) continue;
      const message =
        "No two pulls share a moment, and the log fits the rules only as single pulls. If it is, give --singles.";
      const notes = [
        reading.gaps?.note,
        reading.features?.note,
        reading.singles && { code: "log-assumed" as const, message },
      ];
      this.warnings.push(...notes.filter((note) => note instanceof Object));
      this.isInDoubt = true;
      return { auditor, audit: { ...audit, verdict: "untested" } };
    }
    if (mayBeSingles) this.requireWholeBatches(this.batch);
    return failed;
  }

  private requireWholeBatches(batch: number): void {
    const pulls: number[] = [];
    this.history.forEach(({ player, skipped }) => {
      pulls[player] = (pulls[player] ?? 0) + 1 + skipped;
    });
    const player = pulls.findIndex((count) => count % batch !== 0);
    if (player < 0) return;
    throw new ProblemError({
      code: "not-auditable",
      message: `The pulls of ${quote(this.log.players[player])} are not whole batches of ${batch}, and no time shows which were bought together. For single pulls, give --singles.`,
    });
  }

  private findPurchases(batch: number): void {
    let [together, hasBatch] = [0, false];
    this.history.forEach(({ nth, time, pause }) => {
      together = nth > 0 && pause < 1 ? together + 1 : 1;
      hasBatch ||= together === batch;
      this.hasClock ||= time % DAY !== 0;
    });
    this.showsPurchases = this.hasClock && hasBatch;
  }

  /** `counts` gets the pulls of each result. */
  private trial({ reversesTies, singles, gaps, features }: Reading, counts?: number[]): Trial {
    const { log, batch = 1 } = this;
    const { falseAlarm, fromStart } = this.options;
    const auditor = this.auditor({
      falseAlarm,
      fromStart,
      singles,
      details: log.details,
      tierNames: this.reader.tierNames(),
    });
    const take = (turn: Turn, purchase?: Purchase): void => {
      const { player, source, line, result, skipped } = turn;
      const { item, name, count } = log.results[result];
      if (skipped !== 0 || gaps?.touches(turn))
        auditor.rejoin(player, this.showsPurchases ? 0 : skipped || 0);
      const times = this.isTally ? count : 1;
      if (counts) counts[result] += times;
      auditor.add({
        player,
        source,
        line,
        item: item.index,
        name,
        times,
        purchase,
        isItemUnsure: features?.touches(turn),
      });
    };
    let together: Turn[] = [];
    const buy = (): void => {
      const size = together.length;
      // Several pulls in one moment may be a part of a batch, or a batch and some singles.
      for (const turn of together)
        take(turn, size % batch === 0 ? undefined : size === 1 ? "single" : "unknown");
      together = [];
    };
    this.history.forEach(
      (turn) => {
        if (!this.showsPurchases) {
          take(turn);
          return;
        }
        if (
          turn.nth === 0 ||
          turn.pause >= 1 ||
          turn.skipped !== 0 ||
          together.length === 1000 * batch
        )
          buy();
        together.push({ ...turn });
      },
      { reversesTies },
    );
    buy();
    return { auditor, audit: auditor.report() };
  }

  /** A banner that cannot be followed is refused together with the notes that say why. */
  private auditor(options: AuditOptions): Auditor {
    try {
      return new Auditor(this.banner, options);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      throw new ProblemError([
        ...error.problems,
        ...this.log.notes.filter(({ code }) => code.startsWith("featured")),
      ]);
    }
  }
}
