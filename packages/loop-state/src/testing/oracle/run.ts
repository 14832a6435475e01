// The oracle: a direct reading of the diagram's rules, which shares no code with the step program.
import { advance, firstFrame } from "./advance.ts";
import { luckOf } from "./draw.ts";
import { Reporter } from "./report.ts";

/** What `run` gives as `values`, `endedAt` and `reports`. */
export function oracleRun(graph, seed, steps) {
  const luck = luckOf(seed, graph.luck);
  const frames = [firstFrame(graph.plan)];
  const reports = [];
  for (let frame = frames[0]; frames.length <= steps; frames.push(frame)) {
    if (frame.ended) continue;
    const [before, reporter] = [frame, new Reporter(graph)];
    frame = advance(graph, before, luck, (pass) => reporter.add(pass));
    reports.push(reporter.finish(before, frame));
  }
  const columns = graph.plan.pools.map(({ id, index }) => [
    id,
    frames.map(({ values }) => values[index]),
  ]);
  const last = frames.at(-1);
  return { values: Object.fromEntries(columns), endedAt: last.ended ? last.step : null, reports };
}
