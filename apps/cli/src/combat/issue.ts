import { type Command, Option } from "commander";
import { failCheck } from "../shell/exit.ts";
import { requireWritable, saveText } from "../shell/files.ts";
import { example, JSON_OUTPUT } from "../shell/options.ts";
import { note, present } from "../shell/output.ts";
import { writeWhole } from "../shell/write.ts";
import { readGame } from "./game.ts";
import { EXAMPLE_CATALOG } from "./options.ts";
import { addRequestOptions, type RequestOptions, requestOf } from "./request.ts";
import { noteExpired, ticketLines, timeOf } from "./settlement.ts";
import { withStore } from "./store.ts";

interface Options extends RequestOptions {
  readonly json?: boolean;
  readonly out?: string;
}

export function defineIssue(combat: Command): void {
  const command = combat
    .command("issue")
    .description("open a ticket for a rated match; the store draws its id and seed");
  const player = new Option("--player <id>", "the attacker").makeOptionMandatory();
  addRequestOptions(command, player, 15)
    .addOption(JSON_OUTPUT)
    .option("--out <file>", "write the ticket to a file", requireWritable)
    .addHelpText(
      "after",
      example(
        `combat issue ${EXAMPLE_CATALOG} --player ada --a mochi,pixel,diva --level 2 --payout 100 --out ticket.json`,
      ),
    )
    .action(issue);
}

async function issue(options: Options): Promise<void> {
  const { database, json, out } = options;
  const game = await readGame(options);
  const { engine, request } = requestOf(game, options);
  const answer = await withStore({ database, game }, (store) => store.issue(game, request));
  const { ticket } = "ok" in answer ? answer.ok : answer.error;
  if ("error" in answer) {
    note(`error: ${answer.error.message} --json shows it whole. [${answer.error.code}]`);
    failCheck();
  } else {
    noteExpired(answer.ok.expired);
    try {
      if (out !== undefined) writeWhole(out, [saveText(ticket)]);
    } catch (error) {
      note(
        `Ticket ${ticket.match_id} is open all the same, and counts as a loss after ${timeOf(ticket.expires_at)}. Repeat the command with --json to see it whole.`,
      );
      throw error;
    }
  }
  present({ json }, { json: () => answer, text: () => ticketLines(engine, ticket) });
}
