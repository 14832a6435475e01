// A page's script is also its worker's, so that the rules are in the file only once.
import type { Problem } from "@tickwork/documents";

export type Reply<Answer> = { readonly id: number } & (
  | { readonly progress?: number }
  | { readonly rough: Answer }
  | { readonly answer: Answer }
  | { readonly error: string; readonly problems?: readonly Problem[] }
);

export const isWorker: boolean = typeof document === "undefined";

type Call = [id: number, name: string, request: never];

let current = 0;
let next: Call | undefined;

/** Lets messages in. A timer would wait for some milliseconds. */
function turn(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}

/** Answers the latest request with the function that it names. */
export function serve(functions: Record<string, (request: never) => unknown>): void {
  let queue = Promise.resolve();
  const answerLatest = async (): Promise<void> => {
    await turn();
    if (!next) return;
    const [id, name, request] = next;
    [current, next] = [id, undefined];
    postMessage({ id });
    try {
      postMessage({ id, answer: await functions[name](request) });
    } catch (error) {
      const { problems } = error as { problems?: Problem[] };
      postMessage({ id, error: messageOf(error), problems });
    }
  };
  self.onmessage = ({ data }: MessageEvent<Call>) => {
    next = data;
    queue = queue.then(answerLatest);
  };
}

/** Long work waits for this now and then. It throws once the page wants something else. */
export async function pause(): Promise<void> {
  await turn();
  if (next) throw new Error("A newer request has come.");
}

export function reportProgress(progress: number): void {
  postMessage({ id: current, progress });
}

/** A first answer, to show until the real one is ready. */
export function reportRough(rough: unknown): void {
  postMessage({ id: current, rough });
}

export function messageOf(error: unknown): string {
  const { problems = [error as Error] } = error as { problems?: Error[] };
  return problems.map(({ message }) => message).join("\n");
}
