import { quote } from "@tickwork/documents";
import {
  type Action,
  choicesOf,
  type Game,
  hiddenChoices,
  isAiAction,
  type Narrated,
  presentLook,
  presentTurn,
  sceneOf,
  statusOf,
  streamTurn,
  summaryOf,
  surroundingsOf,
  type TurnResult,
} from "@tickwork/turn-pipeline";
import { warn } from "../../shell/errors.ts";
import { failCheck } from "../../shell/exit.ts";
import { bold, dim, type Line, table } from "../../shell/text.ts";
import { commandOf, HELP, Misunderstood, type Request } from "./commands.ts";
import type { Models } from "./models.ts";
import type { Page } from "./page.ts";
import type { Playthrough } from "./playthrough.ts";
import * as views from "./views.ts";

interface Settings {
  readonly models: Models | undefined;
  /** Whether a person is typing, who can try again. */
  readonly isLive: boolean;
  readonly strict?: boolean;
  readonly json?: boolean;
}

const CHANGES_SHOWN = 40;

/** One sitting at a game: it does what each line asks, and shows what came of it. */
export class Sitting {
  private readonly game: Game;
  private readonly playthrough: Playthrough;
  private readonly page: Page;
  private readonly settings: Settings;
  private readonly results: TurnResult[] = [];
  private readonly refusals: string[] = [];
  private turnUnderWay: AbortController | undefined;

  constructor(game: Game, playthrough: Playthrough, page: Page, settings: Settings) {
    this.game = game;
    this.playthrough = playthrough;
    this.page = page;
    this.settings = settings;
  }

  async open(): Promise<void> {
    const { restored, state } = this.playthrough;
    this.page.show([
      bold(this.game.title),
      dim("Type a number to choose, or help for the rest."),
      "",
    ]);
    if (restored) {
      const { changes, isEdited } = restored;
      const more = changes.length - CHANGES_SHOWN;
      // What was done to the playthrough comes last, and matters most.
      const shown = changes.slice(-CHANGES_SHOWN).map(({ message }) => `  ${message}`);
      this.page.show([
        `Resumed after turn ${state.turn}.${isEdited ? " The game has been edited since." : ""}`,
        ...shown,
        ...(more > 0 ? [`  And ${more} more changes.`] : []),
        "",
      ]);
    }
    if (state.turn === 0) await this.begin();
    else this.page.show([...state.narratives.slice(-1), "", ...this.lookLines()]);
  }

  /** Gives false when the player quits. */
  async obey(line: string): Promise<boolean> {
    const { game } = this;
    const { state } = this.playthrough;
    try {
      const command = commandOf(line, choicesOf(game, state), () => surroundingsOf(game, state));
      if ("action_type" in command) await this.play(command);
      else if (command.request === "quit") return false;
      else if (command.request === "restart") await this.restart();
      else this.page.show([...this.answer(command.request, command.about), ""]);
    } catch (error) {
      if (!(error instanceof Misunderstood)) throw error;
      this.refuse(error.message);
    }
    return true;
  }

  /** Gives false if no model is at work. */
  cancelTurn(): boolean {
    this.turnUnderWay?.abort();
    return this.turnUnderWay !== undefined;
  }

  record(): unknown {
    const { game, results: turns, refusals } = this;
    const { state, restored } = this.playthrough;
    const [state_summary, choices] = [summaryOf(game, state), choicesOf(game, state)];
    return { changes: restored?.changes ?? [], turns, refusals, state_summary, choices };
  }

  private async begin(): Promise<void> {
    if (!(await this.play({ action_type: "start" }))) this.page.show(this.promptLines());
  }

  private restart(): Promise<void> {
    this.playthrough.restart();
    return this.begin();
  }

  private answer(request: Exclude<Request, "quit" | "restart">, about: string): Line[] {
    const { game } = this;
    const { state } = this.playthrough;
    switch (request) {
      case "look":
        return this.lookLines().slice(0, -1);
      case "status":
        return views.statusLines(statusOf(game, state));
      case "inventory":
        return views.inventoryLines(surroundingsOf(game, state));
      case "shop":
        return views.shopLines(summaryOf(game, state), surroundingsOf(game, state));
      case "map":
        return views.mapLines(surroundingsOf(game, state));
      case "help":
        return table(["Type", "to"], HELP, [0, 1]).map((it) =>
          typeof it === "string" ? dim(it) : it,
        );
      case "undo":
        if (!this.playthrough.undo()) throw new Misunderstood("There is nothing to undo.");
        return [
          `Back to turn ${this.playthrough.state.turn}.`,
          "",
          ...this.promptLines().slice(0, -1),
        ];
      case "why": {
        const sought =
          (/^\d+$/.test(about) && choicesOf(this.game, state)[+about - 1]?.id) || about;
        const hidden = hiddenChoices(this.game, state).filter(({ id }) => id.includes(sought));
        if (hidden.length > 0) return views.whyLines(hidden);
        return [
          about === ""
            ? "No choice is hidden here."
            : `No hidden choice here has ${quote(sought)} in its id.`,
        ];
      }
    }
  }

  private async play(action: Action): Promise<boolean> {
    const { game, page, playthrough, settings } = this;
    const before = playthrough.state;
    const played = await this.stream(action);
    if (!played) return false;
    playthrough.advance(action, played);
    const { result, replies } = played;
    if (settings.json) this.results.push(result);
    warn(result.warnings, settings);
    const passages = presentTurn(game, before, played);
    // With a Writer, all up to the end of its prose was shown as it came.
    const shown =
      replies.writer === undefined
        ? 0
        : 1 + passages.findLastIndex(({ kind }) => kind === "story" || kind === "action");
    page.show([...views.passageLines(passages.slice(shown)), "", ...this.promptLines()]);
    return true;
  }

  private async stream(action: Action): Promise<Narrated | undefined> {
    const { game, page, playthrough, settings } = this;
    const { state } = playthrough;
    this.turnUnderWay = new AbortController();
    const { signal } = this.turnUnderWay;
    const isWritten = settings.models !== undefined && isAiAction(action.action_type);
    const opening = action.action_type === "start" && sceneOf(game, state.node, state).title;
    try {
      for await (const event of streamTurn(game, state, action, {
        ...settings.models,
        signal,
      })) {
        if (event.type === "complete") return event;
        if (event.type === "error") {
          page.endFlow();
          // Later lines of a script would be played in a story that lacks this turn.
          if (event.error.code === "writer_failed" && !settings.isLive)
            throw new Error(event.message);
          this.refuse(event.message);
        } else if (isWritten && event.type === "action_summary") {
          page.show(
            views.passageLines([
              opening ? { kind: "title", text: opening } : { kind: "action", text: event.content },
            ]),
          );
        } else if (isWritten) {
          page.flow(event.content);
        }
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      page.endFlow();
      page.show([dim("Stopped. The turn was not played."), ""]);
    } finally {
      page.endFlow();
      this.turnUnderWay = undefined;
    }
    return undefined;
  }

  private refuse(message: string): void {
    if (this.settings.strict) failCheck();
    if (this.settings.json) this.refusals.push(message);
    this.page.show([
      ...message.split("\n").map((text) => ({ style: "yellow" as const, text })),
      "",
    ]);
  }

  private lookLines(): Line[] {
    const passages = presentLook(this.game, this.playthrough.state);
    return [...views.passageLines(passages), "", ...this.promptLines()];
  }

  private promptLines(): Line[] {
    const { game } = this;
    const { state } = this.playthrough;
    if (sceneOf(game, state.node, state).isEnding)
      return [dim("You can undo, restart or quit."), ""];
    return [dim(statusOf(game, state).where), ...views.choiceLines(choicesOf(game, state)), ""];
  }
}
