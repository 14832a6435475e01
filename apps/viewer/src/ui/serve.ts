// A page's script is also its worker's, so that the rules are in the file only once.

export type Reply<Answer> =
  { readonly progress: number } | { readonly answer: Answer } | { readonly error: string };

export const isWorker: boolean = typeof document === "undefined";

/** Answers each request with the function that it names. */
export function serve(functions: Record<string, (request: never) => unknown>): void {
  self.onmessage = async ({ data: [name, request] }: MessageEvent<[string, never]>) => {
    try {
      postMessage({ answer: await functions[name](request) });
    } catch (error) {
      postMessage({ error: messageOf(error) });
    }
  };
}

export function reportProgress(progress: number): void {
  postMessage({ progress });
}

export function messageOf(error: unknown): string {
  const { problems = [error as Error] } = error as { problems?: Error[] };
  return problems.map(({ message }) => message).join("\n");
}
