import type { Problem } from "@tickwork/documents";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Reply } from "./serve.ts";

export interface Work<Answer> {
  /** The latest answer, which is to an earlier request while the work is `busy`. */
  readonly answer?: Answer;
  /** The answer is to this request, but a better one is on its way. */
  readonly isRough?: boolean;
  readonly error?: string;
  readonly problems?: readonly Problem[];
  readonly busy: boolean;
  readonly progress?: number;
}

let scriptUrl: string | undefined;

function startWorker(): Worker {
  const script = document.getElementById("code")?.textContent ?? "";
  scriptUrl ??= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  return new Worker(scriptUrl);
}

type Functions = Record<string, (request: never) => unknown>;
export type UseWork<All extends Functions> = <Name extends keyof All>(
  name: Name,
  request: Parameters<All[Name]>[0] | undefined,
) => Work<Awaited<ReturnType<All[Name]>>>;

/** How long work that does not pause may hold up a newer request, before its worker is replaced. */
const PATIENCE_MS = 700;

type Heard<Answer> = Omit<Work<Answer>, "busy" | "isRough"> & {
  /** The request that has its answer or error, and the one that has a rough answer. */
  readonly settled?: unknown;
  readonly sketched?: unknown;
};

/** Calls a served function off the page's thread. A new request, by identity, ends the last. */
export function useWork<Answer>(name: PropertyKey, request: unknown): Work<Answer> {
  const [heard, setHeard] = useState<Heard<Answer>>({});
  const line = useRef<{ worker?: Worker; id: number; isWorking?: boolean }>({ id: 0 }).current;
  useEffect(() => () => line.worker?.terminate(), [line]);
  useEffect(() => {
    const id = ++line.id;
    let timer: number | undefined;
    const hear = ({ data: { id: about, ...reply } }: MessageEvent<Reply<Answer>>): void => {
      line.isWorking = !("answer" in reply || "error" in reply);
      if (about !== line.id) return;
      clearTimeout(timer);
      if (!line.isWorking) setHeard({ settled: request, ...reply });
      else if ("rough" in reply) setHeard({ sketched: request, answer: reply.rough });
      else if ("progress" in reply) setHeard((last) => ({ ...last, ...reply }));
    };
    const send = (): void => {
      if (request === undefined) return;
      line.worker ??= startWorker();
      line.worker.onerror = () =>
        setHeard({ settled: request, error: "The browser stopped the work." });
      line.worker.onmessage = hear;
      line.worker.postMessage([id, name, request]);
    };
    const replace = (): void => {
      line.worker?.terminate();
      Object.assign(line, { worker: undefined, isWorking: false });
      send();
    };
    if (line.isWorking) timer = window.setTimeout(replace, PATIENCE_MS);
    send();
    return () => clearTimeout(timer);
  }, [name, request, line]);
  if (request === undefined) return { busy: false };
  const { answer, progress, error, problems, settled, sketched } = heard;
  return settled === request
    ? { answer, error, problems, busy: false }
    : { answer, progress, busy: true, isRough: sketched === request };
}

/** The progress of some work, or why it failed. */
export function WorkStatus({ work }: { work: Work<unknown> }): ReactNode {
  if (work.error)
    return (
      <p className="problem" role="alert">
        {work.error}
      </p>
    );
  return work.busy && <progress aria-label="Working" value={work.progress} />;
}
