// The files as they stand in the editor. They share CodeMirror's state, and so its undo history.
import { invertedEffects, isolateHistory } from "@codemirror/commands";
import {
  type EditorState,
  type Extension,
  StateEffect,
  StateField,
  Transaction,
  type TransactionSpec,
} from "@codemirror/state";

/** A file that the model names gets this content, in base64. */
const setFile = StateEffect.define<readonly [name: string, content: string | undefined]>();

export const namedFiles = StateField.define<ReadonlyMap<string, string | undefined>>({
  create: () => new Map(),
  update: (files, { effects }) =>
    effects.reduce(
      (all, effect) => (effect.is(setFile) ? new Map(all).set(...effect.value) : all),
      files,
    ),
});

export const BUFFERS: Extension = [
  namedFiles,
  invertedEffects.of(({ effects, startState }) =>
    effects.flatMap((effect) =>
      effect.is(setFile)
        ? setFile.of([effect.value[0], startState.field(namedFiles).get(effect.value[0])])
        : [],
    ),
  ),
];

export interface Change {
  readonly text?: string;
  readonly files?: readonly (readonly [name: string, content: string])[];
  /** `drag` joins the step before it in the history, and `load` is no step. */
  readonly way?: "drag" | "load";
}

/** Replaces only the stretch that differs, so that the cursor and the folds stay. */
export function transactionOf(
  state: EditorState,
  { text, files = [], way }: Change,
): TransactionSpec {
  const old = state.doc.toString();
  const next = text ?? old;
  const shortest = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === next[head]) head++;
  while (tail < shortest - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  // A drag replaces its whole number each time, so that the history finds the changes adjacent.
  while (way === "drag" && /[\d.]/.test(old[head - 1] ?? "")) head--;
  return {
    changes:
      next === old
        ? []
        : { from: head, to: old.length - tail, insert: next.slice(head, next.length - tail) },
    effects: files.map((file) => setFile.of(file)),
    annotations:
      way === "drag"
        ? Transaction.userEvent.of("input.type.drag")
        : way === "load"
          ? Transaction.addToHistory.of(false)
          : isolateHistory.of("full"),
  };
}
