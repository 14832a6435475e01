// A person's side of a match, from a terminal or from piped lines.
import type { Client } from "@tickwork/combat-ratings";
import { quote } from "@tickwork/documents";
import { Interrupted } from "../shell/exit.ts";
import { note } from "../shell/output.ts";
import { Terminal } from "../shell/terminal.ts";
import { dim, type Line, table } from "../shell/text.ts";

/** How one kind of match is shown, and how its moves are typed. */
export interface Prompt {
  readonly help: string;
  before(): Line[];
  /** The move that a line names, or why it names none. */
  read(line: string): { move: unknown } | string;
  after(): Line[];
}

/** For any engine that lists its legal moves: the view as JSON, and the moves by number or name. */
export function plainPrompt(client: Client): Prompt {
  const moves = (): readonly unknown[] => client.legalMoves() ?? [];
  return {
    help: "Each turn, type a move's number or name.",
    before: () => [
      "",
      JSON.stringify(client.view() ?? null),
      ...table(
        ["", "move"],
        moves().map((move, i) => [i + 1, JSON.stringify(move)]),
        [1],
      ),
    ],
    read(line) {
      const move = /^\d+$/.test(line)
        ? moves()[Number(line) - 1]
        : moves().find((each) => each === line || JSON.stringify(each) === line);
      return move === undefined
        ? `${quote(line)} is no choice. Type 1 to ${moves().length}.`
        : { move };
    },
    after: () => [],
  };
}

/** Plays until the match or the input ends. Throws Interrupted on Ctrl-C. */
export async function fight(
  client: Client,
  prompt: Prompt,
  screen: { readonly stream: NodeJS.WriteStream; show(lines: readonly Line[]): void },
  play: (move: unknown) => void,
): Promise<void> {
  const terminal = new Terminal(screen.stream);
  async function ask(): Promise<{ move: unknown } | null> {
    screen.show(prompt.before());
    for (;;) {
      terminal.prompt();
      const line = await terminal.next();
      if (terminal.isInterrupted) throw new Interrupted();
      if (line === null) return null;
      if (line === "") continue;
      if (!terminal.isLive) screen.show([dim(`> ${line}`)]);
      const answer = prompt.read(line);
      if (typeof answer !== "string") return answer;
      note(answer);
    }
  }

  try {
    screen.show([dim(prompt.help)]);
    while (!client.outcome()) {
      const waits = client.legalMoves()?.every((move) => move === null);
      const answer = waits ? { move: null } : await ask();
      if (answer === null) return;
      play(answer.move);
      screen.show(prompt.after());
    }
  } finally {
    terminal.close();
  }
}
