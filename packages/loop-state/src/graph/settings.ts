import * as z from "zod";
import type { GraphDocument } from "./file.ts";
import { asObject } from "./json.ts";

/** The run settings that a file suggests. */
export interface Settings {
  /** The seed of a single run. */
  readonly seed?: number;
  readonly baseSeed?: number;
  readonly runs?: number;
  readonly steps?: number;
  readonly tracked?: readonly string[];
}

/** What the CLI and Studio take where the file suggests nothing. */
export const DEFAULTS = { steps: 100, runs: 10_000 } as const;

const seed = z.int().optional().catch(undefined);
const count = z.int().min(1).optional().catch(undefined);
const config = z.object({
  baseSeed: seed,
  runs: count,
  steps: count,
  tracked: z.array(z.string()).optional().catch(undefined),
});

/** Invalid parts are ignored. A workspace's settings win over the recommended ones. */
export function settingsOf(document: GraphDocument): Settings {
  const stored = asObject(document.workspace);
  const isWorkspace = stored.schema === "loop-workspace/1" || stored.schema === "loop-workspace/2";
  const workspace = isWorkspace ? stored : {};
  const recommended = config.parse(asObject(document.recommendedRunConfig));
  const saved = config.parse(asObject(asObject(workspace.mc).config));
  return {
    seed: seed.parse(asObject(workspace.simulation).seed),
    baseSeed: saved.baseSeed ?? recommended.baseSeed,
    runs: saved.runs ?? recommended.runs,
    steps: saved.steps ?? recommended.steps,
    tracked: saved.tracked ?? recommended.tracked,
  };
}
