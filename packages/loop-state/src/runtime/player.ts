import type { Problem } from "@tickwork/documents/problems";
import { compareText } from "../collections.ts";
import type { Block } from "../program/program.ts";
import type { ActionProgram, Note, Program } from "./program.ts";
import { Runner } from "./runner.ts";
import type { State } from "./state.ts";

export interface Heard {
  readonly note: Note;
  readonly values: number[];
}

const blocksOf = ({ elements, attempt, preview }: ActionProgram): Block[] =>
  [elements?.range, attempt, preview].filter((block) => block !== undefined);

/** Runs a shipped program, which has actions. */
export class Player extends Runner<Note> {
  readonly program: Program;

  constructor(program: Program, locate?: (problem: Problem) => Problem) {
    super(program, locate, program.actions.flatMap(blocksOf));
    this.program = program;
  }

  /** The notes that are made during `action`. */
  hear(action: () => void): Heard[] {
    const heard: Heard[] = [];
    this.listener = (note, values) => heard.push({ note, values });
    try {
      action();
    } finally {
      this.listener = undefined;
    }
    return heard;
  }

  /** Goes on until that many steps after the state that was loaded, or until the run ends. */
  finishSteps(loaded: State, steps: number): State {
    let heard: Heard[] | undefined;
    while (this.step < loaded.step + steps && !this.hasEnded)
      heard = this.hear(() => this.advance());
    return heard ? this.save({ ...loaded, fired: firedIn(heard) }) : loaded;
  }
}

/** The nodes in id order, and then the rules. */
export function firedIn(heard: readonly Heard[]): string[] {
  const nodes = heard.flatMap(({ note }) => (note.kind === "nodes-fired" ? note.nodes : []));
  const rules = heard.flatMap(({ note }) => (note.kind === "fired" ? note.rule : []));
  return [...new Set([...nodes.sort(compareText), ...rules])];
}
