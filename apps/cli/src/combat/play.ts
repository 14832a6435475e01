import { botMatch } from "@tickwork/combat-bots";
import { accountOf, type Catalog, type Engine, type Log } from "@tickwork/combat-engines";
import {
  defendingLevel,
  loadTicket,
  type Submission,
  submissionOf,
  type Ticket,
} from "@tickwork/combat-ratings";
import { ProblemError } from "@tickwork/documents";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { readDocumentFile, requireWritable, saveText } from "../shell/files.ts";
import { example, JSON_OUTPUT } from "../shell/options.ts";
import { note, present } from "../shell/output.ts";
import { type Line, renderLine, shellWord } from "../shell/text.ts";
import { writeWhole } from "../shell/write.ts";
import { passageLines } from "./account.ts";
import { fight } from "./fight.ts";
import { EXAMPLE_CATALOG, readCatalog } from "./options.ts";
import { addRequestOptions, type RequestOptions, requestOf } from "./request.ts";
import { namesOf, noteExpired, ticketLines, timeOf } from "./settlement.ts";
import { withStore } from "./store.ts";
import { presentAnswer } from "./submit.ts";

interface Options extends RequestOptions {
  readonly ticket?: string;
  readonly auto?: boolean;
  readonly json?: boolean;
  readonly out?: string;
}

export function definePlay(combat: Command): void {
  const command = combat
    .command("play")
    .description("fight a rated duel against a bot, in the terminal or from piped lines");
  addRequestOptions(command, new Option("--player <id>", "who you are").default("player"), 60);
  const terms = command.options.map((it) => it.attributeName()).filter((it) => it !== "catalog");
  command
    .addOption(
      new Option("--ticket <file>", "play this ticket as a client, with no store").conflicts(terms),
    )
    .option("--auto", "let the strongest bot play your side, in a duel or a lane")
    .addOption(JSON_OUTPUT)
    .option("--out <file>", "write the submission to a file", requireWritable)
    .addHelpText(
      "after",
      example(
        `combat play ${EXAMPLE_CATALOG} --player bo --a mochi,pixel,diva --level 1`,
        `combat play ${EXAMPLE_CATALOG} --ticket ticket.json --auto --out submission.json`,
      ),
    )
    .action((options: Options) =>
      options.ticket === undefined ? playRated(options) : playAsClient(options.ticket, options),
    );
}

async function playRated(options: Options): Promise<void> {
  const { database, player, json } = options;
  const given = readCatalog(options.catalog);
  const request = requestOf(given, options);
  requirePlayable(request.engine, options);
  const { ticket, catalog } = await withStore({ database }, async (store) => {
    const answer = await store.issue(given, request);
    if ("ok" in answer) noteExpired(answer.ok.expired);
    else note(`${answer.error.message} It is played instead, from the start.`);
    const { ticket } = "ok" in answer ? answer.ok : answer.error;
    return { ticket, catalog: await store.catalog(ticket.catalog_hash) };
  });
  const submission = await playOut(catalog, ticket, options);
  if (!submission) return;
  const answer = await withStore({ database, create: false }, (store) =>
    store.submit(player, submission),
  ).catch((error) => {
    note(`To settle the match later, give this to combat submit: ${JSON.stringify(submission)}`);
    throw error;
  });
  presentAnswer(answer, json);
}

async function playAsClient(file: string, options: Options): Promise<void> {
  const { json, out } = options;
  const catalog = readCatalog(options.catalog);
  const ticket = readDocumentFile(file).load((value) => {
    const loaded = loadTicket(value);
    if (loaded.catalog_hash === catalog.hash) return loaded;
    const message = `This ticket is for another catalog than ${options.catalog}.`;
    throw new ProblemError({ code: "catalog_mismatch", message, path: ["catalog_hash"] });
  });
  requirePlayable(ticket.engine, options);
  const submission = await playOut(catalog, ticket, options);
  if (!submission) return;
  const next =
    out === undefined
      ? JSON.stringify(submission)
      : `To settle it: tickwork combat submit ${shellWord(out)} --player ${shellWord(ticket.attacker_fid)}`;
  present({ json }, { json: () => submission, text: () => [next] });
}

function requirePlayable(engine: Engine, { auto }: Options): void {
  if (engine === "lane" && !auto) {
    throw usageError("Only a duel can be played by hand. With --auto, a bot plays your lane.");
  }
}

/** Null if the player left before the end. */
async function playOut(
  catalog: Catalog,
  ticket: Ticket,
  { auto, json, out }: Options,
): Promise<Submission | null> {
  const stream = json ? process.stderr : process.stdout;
  const show = (lines: readonly Line[]): void => {
    stream.write(lines.map((line) => `${renderLine(line, !json)}\n`).join(""));
  };
  const noteLeft = (): void =>
    note(
      `The duel is unfinished. Play again before ${timeOf(ticket.expires_at)}, or it counts as a loss.`,
    );
  show(ticketLines(ticket));
  const log = auto
    ? standIn(catalog, ticket)
    : await fight(catalog, ticket, { stream, show }).catch((error) => {
        noteLeft();
        throw error;
      });
  if (!log) {
    noteLeft();
    present({ json }, { json: () => ({ unfinished: ticket }), text: () => [] });
    return null;
  }
  const submission = submissionOf(ticket, log);
  if (out !== undefined) writeWhole(out, [saveText(submission)]);
  if (auto) show(["", ...accountOf(log, { names: namesOf(ticket) }).flatMap(passageLines)]);
  show([""]);
  return submission;
}

/** The log is that of the ticket's players, whoever chose the attacker's moves. */
function standIn(catalog: Catalog, ticket: Ticket): Log {
  const log = botMatch(catalog, { ...ticket, levels: [undefined, defendingLevel(ticket)] });
  return { ...log, players: ticket.players } as Log;
}
