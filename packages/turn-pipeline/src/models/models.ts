import type { Table } from "../collections.ts";
import type { Inventory } from "../state/state.ts";

export interface CallOptions {
  readonly signal?: AbortSignal | undefined;
}

/** Writes a turn's prose, whole or in chunks. Throwing rejects the turn. */
export interface Writer {
  write(
    request: WriterRequest,
    options: CallOptions,
  ): string | Promise<string> | AsyncIterable<string>;
}

/** Says what the prose changed, as a JSON object or the text of one. Throwing only warns. */
export interface Checker {
  check(request: CheckerRequest, options: CallOptions): unknown;
}

export interface Moment {
  readonly day: number;
  readonly slot: string | null;
  readonly time_hhmm: string;
  readonly weekday: string;
}

export interface CharacterCard {
  readonly id: string;
  readonly name: string;
  readonly age: number;
  readonly pronouns: readonly string[];
  readonly appearance: string;
  readonly personality: Table<string>;
  readonly dialogue_style: string;
  readonly meters: Table<{ readonly value: number; readonly label: string | null }>;
  readonly mixins: readonly string[];
  readonly memories: readonly string[];
  /** What the character will and will not go along with now. */
  readonly behaviour: readonly string[];
}

/** What the game's `models` section says to one model. */
export interface Direction {
  /** Takes the place of the usual rules. */
  readonly prompt?: string | undefined;
  /** Adds to the rules. */
  readonly instructions?: string | undefined;
  /** Sampling settings, under their names in the chat completions API, such as `temperature`. */
  readonly sampling: Table<unknown>;
}

interface Setting {
  readonly direction: Direction;
  readonly time: Moment;
  readonly location: {
    readonly id: string;
    readonly name: string;
    readonly summary: string;
    readonly zone: string;
    readonly privacy: string;
  };
  readonly action_summary: string;
  readonly narrative_summary: string;
  readonly recent_narratives: readonly string[];
}

export interface WriterRequest extends Setting {
  readonly narration: { readonly pov: string; readonly tense: string; readonly paragraphs: string };
  readonly game: { readonly id: string; readonly version: string; readonly nsfw_allowed: boolean };
  readonly node: {
    readonly id: string;
    readonly title: string;
    readonly type: string;
    readonly beats: readonly string[];
  };
  /** What the player reads just before the prose: the choice's reply, then the beats of events. */
  readonly event_beats: readonly string[];
  readonly inventory: Inventory;
  readonly characters: readonly CharacterCard[];
}

export interface CheckerRequest extends Setting {
  readonly prose: string;
  readonly nsfw_allowed: boolean;
  readonly present: readonly Pick<CharacterCard, "id" | "name" | "behaviour">[];
  /** The ids that a reply may use. */
  readonly ids: {
    readonly meters: Table<readonly string[]>;
    readonly flags: Table<{ readonly type: string; readonly allowed_values: readonly unknown[] }>;
  } & Record<
    | "items"
    | "clothing"
    | "outfits"
    | "slots"
    | "modifiers"
    | "zones"
    | "locations"
    | "methods"
    | "actions"
    | "endings",
    readonly string[]
  >;
  /** The most that a reply may change. */
  readonly limits: {
    /** For each meter that has a limit, by "character.meter". */
    readonly meters: Table<number>;
    readonly items_per_turn: number;
    readonly clothing: boolean;
    readonly movement: boolean;
    readonly memories: boolean;
  };
  /** Whether the reply should hold a new `narrative_summary` of 200 to 400 words. */
  readonly wants_summary: boolean;
}

/** The Checker's verdict on a turn's prose. */
export interface Safety {
  readonly ok: boolean;
  readonly reason: string | null;
  readonly violations: readonly string[];
  /** Given if `ok` is false only because the Checker failed, or its reply could not be read. */
  readonly unchecked?: true;
}

/** What the models said in one turn. */
export interface Replies {
  readonly writer?: string;
  readonly checker?: string;
  readonly checker_error?: string;
}

/** The brief is built only if a model is there to read it. */
export type Request =
  | { readonly to: "writer"; brief(): WriterRequest }
  | { readonly to: "checker"; brief(): CheckerRequest };

export type Reply = { readonly text: string } | { readonly failure: string };
