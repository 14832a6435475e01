import { quote } from "@tickwork/documents";
import {
  type Action,
  choicesOf,
  type Game,
  hiddenChoices,
  type Narrated,
  sceneOf,
  streamTurn,
  summaryOf,
  surroundingsOf,
  type TurnResult,
} from "@tickwork/turn-pipeline";
import { warn } from "../../shell/errors.ts";
import { failCheck } from "../../shell/exit.ts";
import { note } from "../../shell/output.ts";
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
    this.page.show(this.sceneLines(this.playthrough.state.node, !this.settings.models));
    if (!(await this.play({ action_type: "start" }))) this.page.show(this.promptLines());
  }

  private restart(): Promise<void> {
    this.playthrough.restart();
    return this.begin();
  }

  private answer(request: Exclude<Request, "quit" | "restart">, about: string): Line[] {
    switch (request) {
      case "look":
        return this.lookLines().slice(0, -1);
      case "status":
        return views.statusLines(this.snapshot());
      case "inventory":
        return views.inventoryLines(this.snapshot().here);
      case "shop":
        return views.shopLines(this.snapshot());
      case "map":
        return views.mapLines(this.snapshot().here);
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
        const { state } = this.playthrough;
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
    const { page, playthrough, settings } = this;
    const before = this.snapshot();
    const played = await this.stream(action);
    if (!played) return false;
    playthrough.advance(action, played);
    const { result, replies } = played;
    if (settings.json) this.results.push(result);
    warn(result.warnings, settings);
    if (result.safety?.ok === false)
      note(
        `warning: the Checker objects to this prose, and changed nothing. ${result.safety.reason ?? ""}`,
      );
    const after = this.snapshot();
    const isNewPlace = result.location_changed || action.action_type === "start";
    const isOver = sceneOf(this.game, played.state.node).isEnding;
    page.show([
      ...views.changeLines(before, after),
      ...(isNewPlace && !isOver ? views.placeLines(after.here) : []),
      "",
      // The Writer wrote before the story moved on, and has no turn in which to tell an ending.
      ...result.nodes_entered.flatMap((id) =>
        this.sceneLines(id, replies.writer === undefined || isOver),
      ),
      ...this.promptLines(after),
    ]);
    return true;
  }

  private async stream(action: Action): Promise<Narrated | undefined> {
    const { game, page, playthrough, settings } = this;
    this.turnUnderWay = new AbortController();
    const { signal } = this.turnUnderWay;
    let summary: string | undefined;
    try {
      for await (const event of streamTurn(game, playthrough.state, action, {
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
        } else if (event.type === "action_summary") {
          summary = event.content;
          page.show([summary]);
        } else {
          if (event.content !== summary) page.flow(event.content);
          summary = undefined;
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

  private snapshot(): views.Snapshot {
    const { state } = this.playthrough;
    return { summary: summaryOf(this.game, state), here: surroundingsOf(this.game, state) };
  }

  private sceneLines(node: string, withBeats: boolean): Line[] {
    const { title, beats } = sceneOf(this.game, node);
    return [bold(`— ${title} —`), ...(withBeats ? beats.map((it) => it.trim()) : []), ""];
  }

  private lookLines(): Line[] {
    const now = this.snapshot();
    return [
      ...this.sceneLines(this.playthrough.state.node, true),
      ...views.placeLines(now.here),
      ...views.peopleLines(now.here),
      "",
      ...this.promptLines(now),
    ];
  }

  private promptLines({ summary, here }: views.Snapshot = this.snapshot()): Line[] {
    const { state } = this.playthrough;
    if (sceneOf(this.game, state.node).isEnding)
      return [bold("The end."), dim("You can undo, restart or quit."), ""];
    return [views.whereLine(summary, here), ...views.choiceLines(choicesOf(this.game, state)), ""];
  }
}
