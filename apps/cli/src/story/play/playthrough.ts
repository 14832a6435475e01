import { constants, copyFileSync, existsSync, statSync } from "node:fs";
import { format, parse, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Document, ProblemError } from "@tickwork/documents";
import {
  type Action,
  captureSave,
  type Game,
  loadTranscript,
  type Narrated,
  type RecordedTurn,
  type Restored,
  type RestoreOptions,
  recordTurn,
  replayTranscript,
  restoreSave,
  type State,
  startGame,
  transcriptOf,
} from "@tickwork/turn-pipeline";
import { isProblemError, usageError } from "../../shell/errors.ts";
import { readDocumentFile, saveText } from "../../shell/files.ts";
import { note } from "../../shell/output.ts";
import { readToReplace } from "../../shell/overwrite-guard.ts";
import { writeWhole } from "../../shell/write.ts";

export interface KeepingOptions extends RestoreOptions {
  readonly save?: string | undefined;
  readonly transcript?: string;
  readonly new?: boolean;
  readonly seed?: number;
}

const UNDO_TURNS = 1000;

const hasContent = (file: string | undefined): file is string =>
  file !== undefined && (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > 0;

const readOwn = (file: string): Document => readToReplace(file, () => readDocumentFile(file));

/** The state, its past for undoing, and the files that keep it. */
export class Playthrough {
  state: State;
  readonly restored: Restored | undefined;
  private readonly game: Game;
  private readonly options: KeepingOptions;
  private past: State[] = [];
  private first: State;
  private turns: RecordedTurn[] = [];
  private keptState: State;
  /** Files that hold what the next write would lose. */
  private readonly precious = new Set<string>();

  constructor(game: Game, options: KeepingOptions) {
    const { save, transcript, seed } = options;
    if (save !== undefined && transcript !== undefined && resolve(save) === resolve(transcript))
      throw usageError("The save and the transcript need a file each.");
    this.game = game;
    this.options = options;
    if (save !== undefined && existsSync(save) && !hasContent(save))
      note(`warning: ${save} is empty, so a new game begins.`);
    this.restored = hasContent(save) && !options.new ? this.resume(save) : undefined;
    this.state = this.restored?.state ?? startGame(game, { seed });
    this.first = this.keptState = this.state;
    if (seed !== undefined && seed !== this.state.seed)
      throw usageError(
        `The save has the seed ${this.state.seed}. Add --new to start over with ${seed}.`,
      );
    const isAltered = this.restored?.isEdited || this.restored?.changes.length;
    if (hasContent(save) && (options.new || isAltered)) this.precious.add(save);
    if (hasContent(transcript) && !this.continueTranscript(transcript))
      this.precious.add(transcript);
  }

  private resume(file: string): Restored {
    try {
      return readOwn(file).load((json) => restoreSave(this.game, json, this.options));
    } catch (error) {
      if (!isProblemError(error)) throw error;
      const gone = error.problems.flatMap(({ code }) => /^(\w+)-gone$/.exec(code)?.[1] ?? []);
      const ways = [
        ...gone.map((kind) => `--${kind} ID to go on elsewhere`),
        "--new to start over",
      ];
      const message = `The file is unchanged. Give ${ways.join(", or ")}.`;
      throw new ProblemError([...error.problems, { code: "cannot-resume", message, file }]);
    }
  }

  /** Takes up a transcript that ends just where the save is. */
  private continueTranscript(file: string): boolean {
    const transcript = readOwn(file).load(loadTranscript);
    if (!this.restored || this.restored.isEdited || transcript.game.id !== this.game.id)
      return false;
    const { first, state, difference } = replayTranscript(this.game, transcript);
    if (difference || !isDeepStrictEqual(state, this.state)) return false;
    this.first = first;
    this.turns = [...transcript.turns];
    return true;
  }

  advance(action: Action, played: Narrated): void {
    // The opening turn is not the player's doing.
    if (action.action_type !== "start" && this.past.push(this.state) > UNDO_TURNS)
      this.past.shift();
    if (this.options.transcript !== undefined) this.turns.push(recordTurn(action, played));
    this.state = played.state;
  }

  undo(): boolean {
    const earlier = this.past.pop();
    if (!earlier) return false;
    this.turns.pop();
    this.state = earlier;
    return true;
  }

  restart(): void {
    this.keep();
    const { save, transcript } = this.options;
    for (const file of [save, transcript]) if (hasContent(file)) this.precious.add(file);
    this.state = this.first = this.keptState = startGame(this.game, { seed: this.state.seed });
    this.past = [];
    this.turns = [];
  }

  /** Writes the save and the transcript, if anything has happened since they were written. */
  keep(): void {
    const { game, state, options } = this;
    if (state === this.keptState) return;
    this.write(options.save, () => captureSave(game, state));
    this.write(options.transcript, () => transcriptOf(game, this.first, this.turns));
    this.keptState = state;
  }

  private write(file: string | undefined, content: () => unknown): void {
    if (file === undefined) return;
    if (this.precious.has(file)) {
      const copy = spareName(file);
      copyFileSync(file, copy, constants.COPYFILE_EXCL);
      note(`The earlier ${file} is kept as ${copy}.`);
      this.precious.delete(file);
    }
    writeWhole(file, [saveText(content())]);
  }
}

function spareName(file: string): string {
  const { dir, name, ext } = parse(file);
  for (let i = 1; ; i++) {
    const spare = format({ dir, name: `${name}.${i}`, ext });
    if (!existsSync(spare)) return spare;
  }
}
