import { type BattleEngine, builtInEngine, type Game } from "@tickwork/combat-bots";
import { isEngine } from "@tickwork/combat-bots/internal";
import type { Engine, Outcome } from "@tickwork/combat-engines";
import {
  type AnySubmission,
  type Client,
  type DuelClient,
  startClient,
} from "@tickwork/combat-ratings";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { readDocumentFile, requireWritable, saveText } from "../shell/files.ts";
import { example, JSON_OUTPUT } from "../shell/options.ts";
import { note, present } from "../shell/output.ts";
import { count, type Line, renderLine, shellWord } from "../shell/text.ts";
import { writeWhole } from "../shell/write.ts";
import { passageLines } from "./account.ts";
import { accountSoFar, duelPrompt } from "./duel-prompt.ts";
import { fight, plainPrompt } from "./fight.ts";
import { readGame } from "./game.ts";
import { EXAMPLE_CATALOG } from "./options.ts";
import { clientFor, readSave } from "./progress-file.ts";
import { addRequestOptions, type RequestOptions, requestOf } from "./request.ts";
import { namesOf, noteExpired, ticketLines, timeOf } from "./settlement.ts";
import { withStore } from "./store.ts";
import { presentAnswer } from "./submit.ts";

interface Options extends RequestOptions {
  readonly ticket?: string;
  readonly save?: string;
  readonly auto?: boolean;
  readonly json?: boolean;
  readonly out?: string;
}

export function definePlay(combat: Command): void {
  const command = combat
    .command("play")
    .description("fight a rated match against a bot, in the terminal or from piped lines");
  addRequestOptions(command, new Option("--player <id>", "who you are").default("player"), 60);
  const terms = command.options
    .map((it) => it.attributeName())
    .filter((it) => it !== "catalog" && it !== "engine");
  command
    .addOption(
      new Option("--ticket <file>", "play this ticket as a client, with no store").conflicts(terms),
    )
    .option("--auto", "let the strongest bot play your side")
    .option(
      "--save <file>",
      "keep the match in this file after each move, and carry on from it",
      requireWritable,
    )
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
  const given = await readPlayed(options);
  const { engine, request } = requestOf(given, options);
  const { attacker, defender } = request;
  // Refused before a ticket is opened, since one that is never played is a loss.
  const trial = engine.start({
    seed: 0n,
    snapshots: structuredClone([attacker.snapshot, defender.snapshot]),
  });
  requirePlayable(engine.name, trial.legalMoves !== undefined, options);
  const { ticket, game } = await withStore({ database, game: given }, async (store) => {
    const answer = await store.issue(given, request);
    if ("ok" in answer) noteExpired(answer.ok.expired);
    else note(`${answer.error.message} It is played instead.`);
    const { ticket } = "ok" in answer ? answer.ok : answer.error;
    return { ticket, game: isEngine(given) ? given : await store.catalog(ticket.catalog_hash) };
  });
  const submission = await playOut(game, clientFor(game, ticket, options.save), options);
  if (!submission) return;
  const answer = await withStore({ database, game, create: false }, (store) =>
    store.submit(player, submission),
  ).catch((error) => {
    note(`To settle the match later, give this to combat submit: ${JSON.stringify(submission)}`);
    throw error;
  });
  presentAnswer(answer, json);
}

async function playAsClient(file: string, options: Options): Promise<void> {
  const { json, out } = options;
  const game = await readPlayed(options);
  const fresh = readDocumentFile(file).load((ticket) => startClient(game, ticket));
  const { ticket } = fresh;
  requirePlayable(ticket.engine, fresh.legalMoves() !== null, options);
  const submission = await playOut(game, clientFor(game, ticket, options.save), options);
  if (!submission) return;
  const own = isEngine(game) ? { "--engine": options.engine, "--catalog": options.catalog } : {};
  const flags = Object.entries({ "--player": ticket.attacker_fid, ...own }).flatMap(
    ([flag, value]) => (value === undefined ? [] : `${flag} ${shellWord(value)}`),
  );
  const next =
    out === undefined
      ? JSON.stringify(submission)
      : `To settle it: tickwork combat submit ${shellWord(out)} ${flags.join(" ")}`;
  present({ json }, { json: () => submission, text: () => [next] });
}

function readPlayed(options: Options): Promise<Game> {
  readSave(options.save);
  return readGame(options);
}

function requirePlayable(engine: string, listsMoves: boolean, { auto }: Options): void {
  if (listsMoves || auto) return;
  throw usageError(
    `Only a duel, or an engine that lists its legal moves, can be played by hand. With --auto, a bot plays your ${engine}.`,
  );
}

/** Null if the player left before the end. */
async function playOut(
  game: Game,
  client: Client,
  { auto, json, out, save }: Options,
): Promise<AnySubmission | null> {
  const { ticket } = client;
  const catalog = isEngine(game) ? null : game;
  const engine = catalog ? builtInEngine(catalog, ticket.engine as Engine) : (game as BattleEngine);
  const stream = json ? process.stderr : process.stdout;
  const show = (lines: readonly Line[]): void => {
    stream.write(lines.map((line) => `${renderLine(line, !json)}\n`).join(""));
  };
  const keep = (): void => {
    if (save !== undefined) writeWhole(save, [saveText(client.save())]);
  };
  const play = (move: unknown): void => {
    const step = client.play(move);
    if (!step.ok) throw new Error(`The ${engine.name} refused a move. ${step.message}`);
    if (!auto) keep();
  };

  show(ticketLines(engine, ticket));
  if (client.steps() > 0) show([`Carrying on from ${engine.nouns.step} ${client.steps()}.`]);
  try {
    while (auto && !client.outcome()) play(client.suggest());
    if (auto) keep();
    else {
      const prompt = catalog ? duelPrompt(catalog, client as DuelClient) : plainPrompt(client);
      await fight(client, prompt, { stream, show }, play);
    }
  } finally {
    if (!client.outcome()) {
      const where =
        save === undefined
          ? "It will start over; --save keeps your place."
          : `${save} keeps your place.`;
      note(
        `The match is unfinished. Play again before ${timeOf(ticket.expires_at)}, or it counts as a loss. ${where}`,
      );
    }
  }
  if (!client.outcome()) {
    present({ json }, { json: () => ({ unfinished: ticket }), text: () => [] });
    return null;
  }
  const submission = client.submission();
  if (out !== undefined) writeWhole(out, [saveText(submission)]);
  if (auto && catalog) show(["", ...accountSoFar(catalog, client).flatMap(passageLines)]);
  if (!catalog) {
    const { winner, reason } = client.outcome() as Outcome;
    const result = winner === "draw" ? "A draw" : `${namesOf(ticket)[winner]} wins`;
    show([
      "",
      `${result} after ${count(client.steps(), engine.nouns.step)}${reason ? `: ${reason}` : ""}.`,
    ]);
  }
  show([""]);
  return submission;
}
