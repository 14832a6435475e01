import { formatPath, type Problem } from "@tickwork/documents";
import type { Game } from "../content/game.ts";
import { type Choice, keyOf } from "../content/offers.ts";
import { type ScenarioFile, scenarioOf } from "./scenario-file.ts";
import { SEARCH_TURNS, type ShortPath } from "./shorten.ts";
import type { Find, Tally } from "./tally.ts";

/** `runs` counts the runs that met a thing. 0 means not reached, which is not unreachable. */
interface Covered {
  readonly id: string;
  readonly title: string;
  readonly runs: number;
}

export interface Exploration {
  readonly game: { readonly id: string; readonly title: string; readonly version: string };
  readonly seed: number;
  readonly runs: number;
  /** The most turns in one run. */
  readonly turns: number;
  /** True if no dead end and no fault was found. */
  readonly passed: boolean;
  readonly turnsPlayed: number;
  /** The runs that met no ending. */
  readonly unfinished: number;
  readonly coverage: Readonly<
    Record<"nodes" | "choices" | "events" | "stages" | "texts", { reached: number; total: number }>
  >;
  readonly nodes: readonly (Covered & {
    readonly type: string;
    readonly isStart: boolean;
    readonly isDeadEnd: boolean;
    /** The runs that were here when their turns ran out. */
    readonly unfinished: number;
  })[];
  /** One for each `goto` effect. `from` is null for one that can run in any node. */
  readonly links: readonly {
    readonly from: string | null;
    readonly to: string;
    readonly via: string;
    readonly runs: number;
  }[];
  /** `owner` is a node, event or action. `offered` counts the runs that could have taken it. */
  readonly choices: readonly (Covered & {
    readonly type: Choice["type"];
    readonly owner: string;
    readonly offered: number;
  })[];
  readonly events: readonly Covered[];
  readonly stages: readonly (Covered & { readonly arc: string })[];
  /** Each beat and reply. `id` is its path in its file, and `title` its text as written. */
  readonly texts: readonly (Covered & Pick<Problem, "file" | "line">)[];
  readonly endings: readonly (Covered & { readonly scenario: ScenarioFile | null })[];
  /** `runs` counts those that spent their last quarter in the node. */
  readonly deadEnds: readonly (Covered & {
    readonly searchedTurns: number;
    readonly scenario: ScenarioFile;
  })[];
  readonly faults: readonly {
    readonly kind: "warning" | "rejection";
    readonly problem: Problem;
    readonly runs: number;
    readonly scenario: ScenarioFile;
  }[];
}

export type Found = Find & { readonly path: ShortPath };

export function reportOf(
  game: Game,
  settings: Pick<Exploration, "runs" | "turns" | "seed">,
  tally: Tally,
  found: readonly Found[],
): Exploration {
  const byNode = (kind: Find["kind"]): Map<string, Found> =>
    new Map(found.filter((it) => it.kind === kind).map((it) => [it.id, it]));
  const [endings, deadEnds] = [byNode("ending"), byNode("dead-end")];
  const nodes = game.nodes.all.map(({ id, title, type }) => ({
    id,
    title,
    type,
    runs: tally.runs("node", id),
    isStart: id === game.definition.start.node,
    isDeadEnd: deadEnds.has(id),
    unfinished: tally.runs("unfinished", id),
  }));
  const choices = [...game.offers.byKey.values()]
    .filter(({ connection }) => !connection)
    .map(({ key, owner, choice: { id, prompt, type } }) => ({
      id,
      title: prompt,
      type,
      owner,
      offered: Math.max(tally.runs("offer", key), tally.runs("move", key)),
      runs: tally.runs("move", key),
    }));
  const events = game.events.all.map(({ id, title }) => ({
    id,
    title,
    runs: tally.runs("event", id),
  }));
  const stages = game.arcs.all.flatMap(({ id: arc, stages }) =>
    stages.map(({ id, title }) => ({ id, title, arc, runs: tally.runs("stage", keyOf(arc, id)) })),
  );
  const texts = game.beats.map(({ text, at }) => {
    const { file, line, path = at } = game.locate({ code: "bad-field", message: "", path: at });
    return { id: formatPath(path), title: text, file, line, runs: tally.runs("text", at.join()) };
  });
  const share = (things: readonly Covered[]) => ({
    reached: things.filter(({ runs }) => runs > 0).length,
    total: things.length,
  });
  return {
    game: { id: game.id, title: game.title, version: game.version },
    ...settings,
    passed: found.every(({ kind }) => kind === "ending"),
    turnsPlayed: tally.turns,
    unfinished: nodes.reduce((sum, node) => sum + node.unfinished, 0),
    coverage: {
      nodes: share(nodes),
      choices: share(choices),
      events: share(events),
      stages: share(stages),
      texts: share(texts),
    },
    nodes,
    links: game.links.map(({ from, to, via, at }) => ({
      from,
      to,
      via,
      runs: tally.runs("link", at.join()),
    })),
    choices,
    events,
    stages,
    texts,
    endings: nodes
      .filter(({ type }) => type === "ending")
      .map(({ id, title }) => {
        const find = endings.get(id);
        return { id, title, runs: find?.runs ?? 0, scenario: find ? scenarioOf(game, find) : null };
      }),
    deadEnds: Array.from(deadEnds, ([id, find]) => ({
      id,
      title: game.nodes.at(id).title,
      runs: find.runs,
      searchedTurns: SEARCH_TURNS,
      scenario: scenarioOf(game, find),
    })),
    faults: found.flatMap((find) => {
      const { kind, runs, path } = find;
      if (!path.problem || (kind !== "warning" && kind !== "rejection")) return [];
      const problem = path.problem.path ? game.locate(path.problem) : path.problem;
      return [{ kind, problem, runs, scenario: scenarioOf(game, find) }];
    }),
  };
}
