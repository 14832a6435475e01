/** Settles as `work` does, or sooner with the reason of an abort. */
export function unlessAborted<Result>(
  work: Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal?.reason);
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", onAbort));
  });
}
