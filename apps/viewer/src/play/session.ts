// A playthrough in the page: its state, what has been read, undo and saving.
import { ProblemError } from "@tickwork/documents";
import {
  type Action,
  type Checker,
  captureSave,
  type Game,
  isAiAction,
  type Passage,
  presentLook,
  presentTurn,
  type Restored,
  restoreSave,
  type State,
  sceneOf,
  startGame,
  statusOf,
  streamTurn,
  type Writer,
} from "@tickwork/turn-pipeline";
import { AUTOSAVE, type Slot, Slots } from "./slots.ts";

/** What one turn, or one look around, gave to read. */
export interface Entry {
  readonly id: number;
  readonly turn: number;
  readonly passages: readonly Passage[];
}

interface Moment {
  readonly state: State;
  readonly entries: readonly Entry[];
}

const UNDO_TURNS = 1000;
const ENTRIES_SHOWN = 50;
const ENTRIES_SAVED = 10;
/** The slot for the game that a restart or a load replaced. */
const PREVIOUS = "previous";

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : `${error}`;

export class Session {
  readonly game: Game;
  readonly slots: Slots;
  now: Moment;
  models: { writer: Writer; checker: Checker } | undefined;
  /** The turn that a model is writing. */
  pending: { readonly stop: AbortController; prose: string } | undefined;
  /** The answer to the player's last request, if it was not a turn. */
  message = "";
  storageFault = "";
  onChange: () => void = () => {};
  private readonly seed: number | null;
  private readonly past: Moment[] = [];
  private lastId = 0;

  constructor(game: Game, seed: number | null) {
    this.game = game;
    this.seed = seed;
    this.slots = new Slots(game.id);
    this.now = this.newGame();
    this.resume();
    // Two tabs play one game, so that the slower cannot write an old turn over a new one.
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== this.slots.keyOf(AUTOSAVE) || newValue === null) return;
      this.follow();
    });
  }

  get state(): State {
    return this.now.state;
  }

  /** Whether the story's first turns are no longer on the page. */
  get isCutShort(): boolean {
    const [first] = this.now.entries;
    return first !== undefined && first.turn > 1;
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  async play(action: Action): Promise<void> {
    if (this.pending) return;
    const { game, state, models } = this;
    const pending = { stop: new AbortController(), prose: "" };
    const { signal } = pending.stop;
    if (models && isAiAction(action.action_type)) this.pending = pending;
    this.say("");
    try {
      for await (const event of streamTurn(game, state, action, { ...models, signal })) {
        signal.throwIfAborted();
        if (event.type === "narrative_chunk") pending.prose += event.content;
        if (event.type === "error") this.message = event.message;
        if (event.type === "complete") {
          const entries = this.withEntry(event.state, presentTurn(game, state, event));
          this.go({ state: event.state, entries }, state.turn > 0);
        }
        this.onChange();
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      this.message ||= "Stopped. The turn was not played.";
    } finally {
      this.pending = undefined;
      this.onChange();
    }
  }

  look(): void {
    this.now = {
      ...this.now,
      entries: this.withEntry(this.state, presentLook(this.game, this.state)),
    };
    this.say("");
  }

  undo(): void {
    const earlier = this.past.pop();
    if (!earlier) return;
    this.go(earlier, false);
    this.say(`Back to turn ${earlier.state.turn}.`);
  }

  restart(): void {
    this.replace(this.newGame());
    this.say("");
  }

  save(): void {
    const isKept = this.store(() => this.slots.add(this.slot()));
    this.say(isKept ? "Saved." : "");
  }

  /** Goes on from a slot, or from a file's save. */
  load({ save, turns = [] }: Pick<Slot, "save"> & Partial<Slot>): void {
    try {
      const restored = this.restore(save);
      this.replace(this.momentOf(restored, turns));
      this.say(["Loaded.", ...adjustmentsOf(restored)].join(" "));
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      this.say(`This save cannot be opened. ${error.problems[0].message}`);
    }
  }

  say(message: string): void {
    this.message = message;
    this.onChange();
  }

  /** Gives false, and tells the player, if the browser would not store something. */
  store(write: () => void): boolean {
    try {
      write();
      this.storageFault = "";
    } catch {
      this.storageFault =
        "This browser is not keeping your game: its storage is full or switched off. Under Saves, download a file.";
    }
    return this.storageFault === "";
  }

  private newGame(): Moment {
    const seed = this.seed ?? crypto.getRandomValues(new Uint32Array(1))[0];
    return { state: startGame(this.game, { seed }), entries: [] };
  }

  private resume(): void {
    const slot = this.readAutosave();
    if (!slot) return;
    let isAltered = true;
    try {
      const restored = this.restore(slot.save);
      const adjustments = adjustmentsOf(restored);
      this.now = this.momentOf(restored, slot.turns);
      isAltered =
        adjustments.length > 0 || restored.changes.some(({ change }) => change === "gone");
      if (restored.isEdited)
        this.message = ["The game has changed since you last played.", ...adjustments].join(" ");
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      this.message = `Your last game cannot be opened, and is kept under Saves. ${error.problems[0].message}`;
    }
    if (!isAltered) return;
    const kept = { ...slot, label: `Before the game changed: ${slot.label}` };
    this.store(() => this.slots.write(`kept-${slot.time}`, kept));
  }

  private follow(): void {
    const slot = this.readAutosave();
    if (!slot) return;
    try {
      const moment = this.momentOf(this.restore(slot.save), slot.turns);
      this.pending?.stop.abort();
      this.remember();
      this.now = moment;
      this.say("The game went on in another tab.");
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
    }
  }

  private readAutosave(): Slot | undefined {
    let slot: Slot | undefined;
    this.store(() => {
      slot = this.slots.read(AUTOSAVE);
    });
    return slot;
  }

  /** A player cannot name a node, so one whose scene or place is gone goes on at the game's first. */
  private restore(save: unknown): Restored {
    const { node, location } = startGame(this.game);
    return restoreSave(this.game, save, { node, location });
  }

  private momentOf({ state, isEdited }: Restored, turns: Slot["turns"]): Moment {
    const isRead = turns.length > 0 && !isEdited;
    const all = isRead || state.turn === 0 ? turns : [...turns, presentLook(this.game, state)];
    // A slot does not number its entries, so they are counted back from its last turn.
    const first = state.turn - Math.max(0, turns.length - 1);
    return {
      state,
      entries: all.map((passages, i) => ({ id: ++this.lastId, turn: first + i, passages })),
    };
  }

  private withEntry({ turn }: State, passages: readonly Passage[]): Entry[] {
    return [...this.now.entries.slice(1 - ENTRIES_SHOWN), { id: ++this.lastId, turn, passages }];
  }

  private slot(): Slot {
    const { game, state } = this;
    return {
      label: `${sceneOf(game, state.node, state).title}, turn ${state.turn} (${statusOf(game, state).where})`,
      time: Date.now(),
      save: captureSave(game, state),
      turns: this.now.entries.slice(-ENTRIES_SAVED).map(({ passages }) => passages),
    };
  }

  private replace(moment: Moment): void {
    const isBegun = this.state.turn > 0;
    const old = this.slot();
    if (isBegun)
      this.store(() => this.slots.write(PREVIOUS, { ...old, label: `Set aside: ${old.label}` }));
    this.go(moment, isBegun);
  }

  private remember(): void {
    if (this.past.push(this.now) > UNDO_TURNS) this.past.shift();
  }

  private go(moment: Moment, canUndo: boolean): void {
    if (canUndo) this.remember();
    this.now = moment;
    this.store(() => this.slots.write(AUTOSAVE, this.slot()));
  }
}

function adjustmentsOf({ changes }: Restored): string[] {
  const messages = changes
    .filter(({ change }) => change === "adjusted")
    .map(({ message }) => message);
  return messages.length > 5
    ? [...messages.slice(0, 5), `And ${messages.length - 5} more.`]
    : messages;
}
