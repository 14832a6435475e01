import type { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import { numbered } from "../../ui/layout.tsx";
import type { Finding } from "../read.ts";

const PROBLEMS_SHOWN = 50;

export function TextPane({ view }: { view: EditorView }): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => holder.current?.append(view.dom), [view]);
  return <div ref={holder} className="editor" />;
}

interface ProblemsProps {
  readonly file: string;
  readonly problems: readonly Finding[];
  readonly onShow: (problem: Finding) => void;
}

export function Problems({ file, problems, onShow }: ProblemsProps): ReactNode {
  const placeOf = ({ file: other = file, line }: Finding): string =>
    [other === file ? "" : other, line ? `line ${line}` : ""].filter(Boolean).join(", ");
  return (
    <ul className="problems" aria-label="Problems" aria-live="polite">
      {numbered(problems.slice(0, PROBLEMS_SHOWN)).map(([i, problem]) => (
        <li key={i} className={problem.isWarning ? "doubt" : "bad"}>
          <button type="button" onClick={() => onShow(problem)}>
            {problem.isWarning ? "△" : "✗"} <b>{placeOf(problem)}</b> {problem.message}
          </button>
        </li>
      ))}
      {problems.length > PROBLEMS_SHOWN && <li>And {problems.length - PROBLEMS_SHOWN} more.</li>}
    </ul>
  );
}
