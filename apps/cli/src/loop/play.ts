import { existsSync } from "node:fs";
import { didYouMean, quote } from "@tickwork/documents";
import {
  type Action,
  act,
  catchUp,
  initialState,
  listActions,
  restore,
  type SaveChange,
  type State,
} from "@tickwork/loop-state";
import type { Command } from "commander";
import { isProblemError, usageError } from "../shell/errors.ts";
import { readDocumentFile, requireWritable, saveText } from "../shell/files.ts";
import { hold } from "../shell/hold.ts";
import { example, SEED } from "../shell/options.ts";
import { note, noteCopy, present } from "../shell/output.ts";
import { readToReplace } from "../shell/overwrite-guard.ts";
import { Terminal } from "../shell/terminal.ts";
import { bold, dim, type Line, number, signed, table } from "../shell/text.ts";
import { writeWhole } from "../shell/write.ts";
import { LoadedModel } from "./model.ts";
import { addModelOptions, type ModelOptions } from "./options.ts";

interface Options extends ModelOptions {
  readonly save?: string;
}

const HELP = 'Type an action or its number, "wait", "wait 30", "look" or "quit".';

export function definePlay(loop: Command): void {
  addModelOptions(loop.command("play"))
    .description("play the model: take its interactive rules and nodes, and let time pass")
    .argument("<file>", "the model")
    .addOption(SEED)
    .option(
      "--save <file>",
      "go on from this save if it exists, and keep it up to date",
      requireWritable,
    )
    .addHelpText("after", `\n${HELP} The lines may also come from a pipe.`)
    .addHelpText(
      "after",
      example("loop play examples/loop/shop.yaml --save shop.save.json < /dev/null"),
    )
    .action(play);
}

/** A run that is being played, and what each typed line did to it. */
class Sitting {
  state: State;
  changes: readonly SaveChange[] = [];
  readonly turns: object[] = [];
  private readonly model: LoadedModel;
  private readonly file: string | undefined;

  constructor(model: LoadedModel, { save: file, seed }: Options) {
    this.model = model;
    this.file = file;
    if (file === undefined || !existsSync(file)) {
      const first = seed ?? model.graph.settings.seed ?? model.config.baseSeed;
      this.state = model.read((graph) => initialState(graph, { seed: first }));
    } else {
      const restored = readToReplace(file, () => readDocumentFile(file)).load((saved) =>
        restore(model.graph, saved, { seed }),
      );
      const { state, changes } = restored;
      if (seed !== undefined && seed !== (state.seed ?? seed))
        throw usageError(`${file} began with the seed ${state.seed}. Leave out --seed to go on.`);
      this.state = { ...state, seed: state.seed ?? seed };
      this.changes = changes;
      for (const { message } of changes) note(message);
      if (changes.length > 0) noteCopy(file, saveText(this.state));
    }
    this.keep(this.state);
  }

  private keep(state: State): void {
    this.state = state;
    if (this.file !== undefined) writeWhole(this.file, [saveText(state)]);
  }

  get actions(): Action[] {
    return this.model.read((graph) => listActions(graph, this.state));
  }

  look(): Line[] {
    const { pools, time } = this.model.graph;
    const { step, values, ended } = this.state;
    const shown = pools.filter(({ isHidden }) => !isHidden).map(({ id }) => [id, values[id]]);
    const rows = this.actions.map((action, at) => [
      at + 1,
      action.label === action.id ? action.name : `${action.name}: ${action.label}`,
      amounts(action.cost, number),
      action.ok ? (action.dependsOnLuck ? "depends on luck" : "") : action.message,
    ]);
    return [
      bold(`After ${time.step} ${number(step, 15)}${ended ? ", the run has ended" : ""}`),
      ...table(["Pool", "Value"], shown),
      "",
      ...(rows.length > 0
        ? table(["", "Action", "Cost", ""], rows, [1, 2, 3])
        : [dim('No action is on offer. Actions are the rules and nodes that are "interactive".')]),
    ];
  }

  /** An action goes before a command of the same name, which can also be typed after a "/". Null quits. */
  take(line: string): Line[] | null {
    const { actions } = this;
    const named = (fold: (text: string) => string): Action[] =>
      actions.filter(({ name }) => fold(name) === fold(line));
    const loose = named((text) =>
      text
        .toLowerCase()
        .replace(/[\s[\]"']+/g, " ")
        .trim(),
    );
    const action = named(String)[0] ?? (/^\d+$/.test(line) ? actions[Number(line) - 1] : undefined);
    if (action || loose.length === 1) return this.attempt((action ?? loose[0]).name);
    const [, command, steps] =
      /^\/?(wait|look|quit|help)(?: +(\d+))?$/.exec(line.toLowerCase()) ?? [];
    if (command === "wait") return this.wait(Number(steps ?? 1));
    if (command) return command === "quit" ? null : command === "look" ? this.look() : [HELP];
    const hint = didYouMean(line, [...actions.map(({ name }) => name), "wait", "look", "quit"]);
    throw usageError(`There is no action ${quote(line)}.${hint || ` ${HELP}`}`);
  }

  private attempt(name: string): Line[] {
    const { state, ...result } = this.model.read((graph) => act(graph, this.state, name));
    this.keep(state);
    this.turns.push({ action: name, ...result });
    if (!result.ok) return [{ style: "yellow", text: `${name}: ${result.message}.` }];
    return [`${name}: ${this.changed(result.changes)}.`];
  }

  private wait(steps: number): Line[] {
    const before = this.state;
    this.keep(this.model.read((graph) => catchUp(graph, before, steps).state));
    this.turns.push({ steps: this.state.step - before.step });
    return this.look();
  }

  private changed(changes: Readonly<Record<string, number>>): string {
    const shown = this.model.graph.pools.filter(
      ({ id, isHidden }) => !isHidden && Object.hasOwn(changes, id),
    );
    return amounts(Object.fromEntries(shown.map(({ id }) => [id, changes[id]])), signed) || "done";
  }
}

function amounts(byPool: Readonly<Record<string, number>>, show: (x: number) => string): string {
  return Object.entries(byPool)
    .map(([id, amount]) => `${show(amount)} ${id}`)
    .join(", ");
}

async function play(file: string, options: Options): Promise<void> {
  if (options.save !== undefined) await hold(options.save);
  const sitting = new Sitting(new LoadedModel(file, { ...options, hasPlayer: true }), options);
  const transcript: Line[] = [];
  const say = (lines: Line[]): void => {
    for (const line of lines) transcript.push(line);
    if (!options.json && options.out === undefined)
      present({}, { json: () => null, text: () => lines });
  };
  const terminal = new Terminal(options.json ? process.stderr : process.stdout);
  try {
    say([...sitting.look(), ...(terminal.isLive ? [dim(HELP)] : [])]);
    for (;;) {
      terminal.prompt();
      const line = await terminal.next();
      if (line === "") continue;
      try {
        const lines = line === null ? null : sitting.take(line);
        if (!lines) break;
        say([...(terminal.isLive ? [] : ["", `> ${line}`]), ...lines]);
      } catch (error) {
        // A script must not carry on from a line that it got wrong.
        if (!terminal.isLive || !isProblemError(error)) throw error;
        note(error.message);
      }
    }
  } finally {
    terminal.close();
  }
  if (terminal.isInterrupted) process.exitCode = 130;
  const { state, changes, turns } = sitting;
  if (options.json || options.out !== undefined)
    present(options, {
      json: () => ({ changes, turns, state, actions: sitting.actions }),
      text: () => transcript,
    });
}
