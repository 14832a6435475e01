import { threadId } from "node:worker_threads";
import { serve } from "../index.ts";

/** Lists each item with the thread that did it, after spinning for `spin` ms an item. */
function items({ spin = 0, failFrom = 1 / 0, hangFrom = 1 / 0, unsendable = false }) {
  return (from, to) =>
    Array.from({ length: to - from }, (_, offset) => {
      const item = from + offset;
      if (item >= failFrom) throw Object.assign(new Error(`item ${item}`), { code: "broken" });
      if (unsendable) return () => {};
      const end = performance.now() + (item >= hangFrom ? 60_000 : spin);
      while (performance.now() < end);
      return { item, threadId };
    });
}

export const tasks = { items: async () => items };

export default serve(tasks);
