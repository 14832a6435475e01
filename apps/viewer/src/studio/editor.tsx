// The editor's four panes, which are all views of one text.
import { type Path, type Problem, parseDocument } from "@tickwork/documents";
import {
  type ReactNode,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { IS_NARROW } from "../diagram/diagram.tsx";
import { AnswersPane } from "./answers/answers-pane.tsx";
import { type Picks, questionOf, reportQuestion, type Tab } from "./answers/asking.ts";
import { usePlay } from "./answers/play-panel.tsx";
import { Build, type Selected } from "./build/build.tsx";
import { TableGrid } from "./build/table-grid.tsx";
import { DiagramPane, hasPlaces } from "./diagram-pane.tsx";
import { hasName, isSamePath, itemsOf, modelIn } from "./edit/items.ts";
import { useWorkspace } from "./files/context.ts";
import { Notices } from "./notices.tsx";
import type { Finding } from "./read.ts";
import { Share } from "./share.tsx";
import { mark, reveal } from "./text/editor.ts";
import { problemsOf } from "./text/problems.ts";
import { Problems, TextPane } from "./text/text-pane.tsx";
import { PANES, type Pane, Toolbar } from "./toolbar.tsx";
import { useReading } from "./use-reading.ts";

/** Below this width, as in studio.css, one pane shows at a time. */
const hasRoom = (): boolean => !IS_NARROW && innerWidth >= 900;

export function Editor({
  onColumns,
}: {
  onColumns: (columns: readonly string[]) => void;
}): ReactNode {
  const workspace = useWorkspace();
  const { file, view } = workspace;
  const snapshot = useSyncExternalStore(workspace.subscribe, () => workspace.snapshot);
  const { model, isParsed } = snapshot;
  const items = useMemo(() => itemsOf(model), [model]);
  const { reading, loaded, picture, isCurrent, failure } = useReading(snapshot);
  const isOutdated = !isCurrent || !reading?.loaded;
  useEffect(() => onColumns(loaded?.columns ?? []), [loaded, onColumns]);

  const [panes, setPanes] = useState<readonly Pane[]>(hasRoom() ? PANES : ["Answers"]);
  const show = (pane: Pane): void => setPanes(hasRoom() ? [...panes, pane] : [pane]);
  const toggle = (pane: Pane): void =>
    hasRoom() && panes.includes(pane)
      ? setPanes(panes.filter((each) => each !== pane))
      : show(pane);

  const [selected, setSelected] = useState<Selected>();
  const select = useCallback(
    (path?: Path): void => {
      setSelected((last) => path && { path, serial: (last?.serial ?? 0) + 1 });
      const { text } = workspace;
      if (path?.length && Object.keys(modelIn(text) ?? {}).length > 0)
        reveal(view, parseDocument(text).locate({ code: "bad-field", message: "", path }), false);
    },
    [workspace, view],
  );
  const follow = useCallback((path: Path) => setSelected((last) => last && { ...last, path }), []);
  const item = items.find(({ path }) => isSamePath(path, selected?.path));

  // A table's grid stands in the diagram's pane.
  const [gridShown, setGridShown] = useState<number>();
  if (item?.kind === "table" && gridShown !== selected?.serial) {
    setGridShown(selected?.serial);
    show("Diagram");
  }

  const [tab, setTab] = useState<Tab>("Report");
  const [picks, setPicks] = useState<Picks>({});
  const [profileName, setProfile] = useState<string>();
  const subject = useMemo(() => {
    const profile = loaded?.profiles.find(({ name }) => name === profileName);
    return loaded && profile ? { ...loaded.subject, profile, mix: undefined } : loaded?.subject;
  }, [loaded, profileName]);
  const play = usePlay(tab === "Play" ? subject : undefined);
  const latestPlay = useRef(play);
  latestPlay.current = play;
  const act = useCallback((name: string) => latestPlay.current.take(name), []);

  const [faults, setFaults] = useState<readonly Problem[]>();
  const problems = useMemo(() => problemsOf(file, reading, faults), [file, reading, faults]);
  useEffect(() => {
    if (isCurrent)
      mark(
        view,
        problems.filter((problem) => (problem.file ?? file) === file),
      );
  }, [problems, isCurrent, view, file]);
  const showProblem = (problem: Finding): void => {
    const table = items.find(({ kind, value }) => kind === "table" && value === problem.file);
    show(table ? "Diagram" : "Text");
    if (table) select(table.path);
    else if ((problem.file ?? file) === file) reveal(view, problem, true);
  };

  const sharing = () => {
    const other =
      loaded && subject && tab !== "Expectations" && questionOf(tab, loaded, subject, picks);
    const questions =
      loaded && subject ? [reportQuestion(loaded, subject), ...(other ? [other] : [])] : [];
    return { subject: subject as NonNullable<typeof subject>, questions };
  };
  const pane = (name: Pane) => ({
    "aria-label": name,
    className: `pane ${name.toLowerCase()}-pane`,
    hidden: !panes.includes(name),
  });
  return (
    <div className="studio" aria-busy={!isCurrent && !failure}>
      <Toolbar snapshot={snapshot} panes={panes} onPane={toggle}>
        <Share sharing={isOutdated ? undefined : sharing} />
      </Toolbar>
      <Notices snapshot={snapshot} />
      <div className="panes">
        <section {...pane("Build")}>
          <Build {...{ model, items, isParsed, selected }} onSelect={select} onRename={follow} />
        </section>
        <div className="middle" hidden={!panes.includes("Diagram") && !panes.includes("Text")}>
          <section {...pane("Diagram")}>
            {item?.kind === "table" ? (
              <TableGrid key={selected?.serial} item={item} onClose={() => select()} />
            ) : (
              panes.includes("Diagram") && (
                <DiagramPane
                  picture={picture}
                  element={item?.ends ? "edge" : item && hasName(item.kind) ? "node" : undefined}
                  id={item?.id}
                  played={play.work.answer}
                  canTidy={hasPlaces(model)}
                  onSelect={select}
                  onAct={act}
                />
              )
            )}
          </section>
          <section {...pane("Text")}>
            <TextPane view={view} />
          </section>
        </div>
        <section {...pane("Answers")}>
          {loaded && subject ? (
            <AnswersPane
              {...{ loaded, subject, isOutdated, tab, picks, play }}
              parameters={items.flatMap(({ kind, id }) => (kind === "parameter" ? id : []))}
              onTab={setTab}
              onPicks={setPicks}
              onProfile={setProfile}
              onFaults={setFaults}
            />
          ) : (
            <p className="note answer-list">
              Answers appear here as soon as the model has a Pool, and no mistake.
            </p>
          )}
        </section>
      </div>
      <Problems
        file={file}
        problems={failure ? [{ code: "refused", message: failure }] : problems}
        onShow={showProblem}
      />
    </div>
  );
}
