import { type ReactNode, useEffect, useState } from "react";
import type { EconomyData, Question, Subject } from "../economy/questions.ts";
import { fillPage, percentsIn } from "../fill.ts";
import { download } from "../ui/download.ts";
import { messageOf } from "../ui/serve.ts";
import { useWorkspace } from "./files/context.ts";
import { request } from "./files/server.ts";
import { useStudioWork } from "./use-work.ts";

interface Sharing {
  readonly subject: Subject;
  readonly questions: readonly Question[];
}

/** Saves the model, so that the page's command gives its numbers, and downloads the offline page. */
export function Share({ sharing }: { sharing?: () => Sharing }): ReactNode {
  const workspace = useWorkspace();
  const [job, setJob] = useState<Sharing & { page: string; percents: string[] }>();
  const { answer: answers, error, busy } = useStudioWork("askAll", job);
  useEffect(() => {
    if (!job || busy) return;
    setJob(undefined);
    if (!answers) return workspace.tell({ notice: error });
    const { subject, percents, page } = job;
    const { file, decimalMark } = workspace;
    const flags = [
      ...(subject.profile ? ["--profile", subject.profile.name] : []),
      ...(decimalMark ? ["--decimal-mark", decimalMark] : []),
    ];
    const data: EconomyData = { file, flags, percents, subject, answers };
    download(
      new File(fillPage(page, data), file.replace(/\.\w+$/, ".html"), { type: "text/html" }),
    );
  }, [job, busy, answers, error, workspace]);
  const start = async (asked: Sharing): Promise<void> => {
    const percents = percentsIn(workspace.snapshot.model);
    await workspace.save();
    if (workspace.snapshot.unsaved.length > 0) return;
    setJob({ ...asked, percents, page: await (await request("economy")).text() });
  };
  return (
    <button
      type="button"
      title="Save, and download a page that anyone can open"
      disabled={!sharing || job !== undefined}
      onClick={() =>
        sharing &&
        start(sharing()).catch((failure) => workspace.tell({ notice: messageOf(failure) }))
      }
    >
      {job ? "Sharing…" : "Share"}
    </button>
  );
}
