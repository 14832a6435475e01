import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Reply } from "./serve.ts";

export interface Work<Answer> {
  /** The latest answer, which is to an earlier request while the work is `busy`. */
  readonly answer?: Answer;
  readonly error?: string;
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

/** Calls a served function off the page's thread. A new request, by identity, ends the last. */
export function useWork<Answer>(name: PropertyKey, request: unknown): Work<Answer> {
  const [state, setState] = useState<Omit<Work<Answer>, "busy"> & { answered?: unknown }>({});
  const idle = useRef<Worker>(undefined);
  useEffect(() => {
    if (request === undefined) return;
    const worker = idle.current ?? startWorker();
    idle.current = undefined;
    worker.onerror = () => setState({ answered: request, error: "The browser stopped the work." });
    worker.onmessage = ({ data: reply }: MessageEvent<Reply<Answer>>) => {
      if ("progress" in reply) return setState((last) => ({ ...last, ...reply }));
      idle.current = worker;
      setState({ answered: request, ...reply });
    };
    worker.postMessage([name, request]);
    return () => {
      if (idle.current !== worker) worker.terminate();
    };
  }, [name, request]);
  if (request === undefined) return { busy: false };
  const busy = state.answered !== request;
  return { ...state, busy, error: busy ? undefined : state.error };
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
