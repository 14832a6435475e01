import { acceptCompletion, autocompletion, completionKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import type { Extension, Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Problem } from "@tickwork/documents";
import type { Finding } from "../read.ts";
import { complete, type Vocabulary } from "./completion.ts";

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.comment, color: "var(--soft)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.punctuation, tags.labelName], color: "var(--soft)" },
]);

const THEME = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { border: "none", background: "var(--well)", color: "var(--soft)" },
  ".cm-activeLine": { background: "color-mix(in srgb, var(--tint) 35%, transparent)" },
  ".cm-tooltip, .cm-panels": { background: "var(--card)", color: "var(--ink)" },
  ".cm-tooltip": { border: "1px solid var(--edge)" },
  ".cm-button, .cm-textfield": { minHeight: "0", background: "var(--card)", color: "inherit" },
  ".cm-placeholder": { color: "var(--soft)" },
});

export function editorExtensions(vocabulary: () => Vocabulary): Extension {
  return [
    lineNumbers(),
    lintGutter(),
    history({ minDepth: 1000 }),
    yaml(),
    syntaxHighlighting(COLOURS),
    bracketMatching(),
    highlightActiveLine(),
    highlightSelectionMatches(),
    // Enter must always start a new line, so it is Tab that takes a suggestion.
    autocompletion({
      override: [(context) => complete(context, vocabulary())],
      defaultKeymap: false,
    }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      ...completionKeymap.filter(({ key }) => key !== "Enter"),
      indentWithTab,
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
    ]),
    placeholder("The model's text appears here as you build. You can also type it."),
    EditorView.contentAttributes.of({ "aria-label": "The model's text" }),
    THEME,
  ];
}

/** From a problem's place to the end of the word there. */
function spanOf(doc: Text, { line = 1, column = 1 }: Problem): { from: number; to: number } {
  const { from: start, to: end, text } = doc.line(Math.min(line, doc.lines));
  const from = Math.min(end, start + column - 1);
  const length = /^([\p{L}\p{N}_.]+|\S)/u.exec(text.slice(from - start))?.[0].length ?? 0;
  return { from, to: from + length };
}

export function mark(view: EditorView, problems: readonly Finding[]): void {
  const marks = problems.map(
    (problem): Diagnostic => ({
      ...spanOf(view.state.doc, problem),
      severity: problem.isWarning ? "warning" : "error",
      message: problem.message,
    }),
  );
  view.dispatch(setDiagnostics(view.state, marks));
}

export function reveal(view: EditorView, place: Problem, takesFocus: boolean): void {
  const { from } = spanOf(view.state.doc, place);
  view.dispatch({
    selection: { anchor: from },
    effects: EditorView.scrollIntoView(from, { y: takesFocus ? "center" : "start", yMargin: 24 }),
  });
  if (takesFocus) view.focus();
}
