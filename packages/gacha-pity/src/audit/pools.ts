import { foldName, type Problem, ProblemError, quote } from "@tickwork/documents";
import { POOLS, wordsOf } from "./layouts.ts";
import { countOf, listOf, own } from "./words.ts";

interface Pool {
  readonly game: string;
  readonly names: Set<string>;
  readonly isPicked: boolean;
  pulls: number;
}

const POOLS_MAX = 1000;
const USUAL_NAMES = new Map(
  Object.entries(POOLS).flatMap(([id, names]) => wordsOf(names).map((name) => [name, id] as const)),
);

/** The pity pools of a log, of which only those picked are read. They are never merged unasked. */
export class Pools {
  private readonly picks: readonly string[];
  private readonly pools = new Map<string, Pool>();
  private readonly byName = new Map<string, Pool>();

  constructor(picks: readonly string[]) {
    this.picks = picks;
  }

  /** Counts a row, and says whether to read it. A known export's pools also go by their usual names. */
  take(name: string, game: string, isKnownExport: boolean): boolean {
    const spelling = game === "" ? name : `${game}/${name}`;
    let pool = this.byName.get(spelling);
    if (!pool) {
      pool = this.poolOf(own(name), game, isKnownExport);
      this.byName.set(own(spelling), pool);
    }
    pool.pulls++;
    return pool.isPicked;
  }

  private poolOf(name: string, game: string, isKnownExport: boolean): Pool {
    const idOf = (text: string): string =>
      (isKnownExport && USUAL_NAMES.get(foldName(text))) || foldName(text);
    // Genshin Impact's pools have numbers of their own, and its older exports do not name the game.
    const key = `${Object.hasOwn(POOLS, idOf(name)) ? "" : game}/${idOf(name)}`;
    const isMeant = (pick: string): boolean =>
      idOf(game !== "" && pick.startsWith(`${game}/`) ? pick.slice(game.length + 1) : pick) ===
      idOf(name);
    const isPicked = this.picks.length > 0 ? this.picks.some(isMeant) : this.pools.size === 0;
    const pool = this.pools.get(key) ?? { game, names: new Set(), isPicked, pulls: 0 };
    this.pools.set(key, pool);
    pool.names.add(name);
    if (this.pools.size <= POOLS_MAX) return pool;
    const message = `The log names over ${POOLS_MAX} pools. If that column holds something else, give --column pool= to leave it out.`;
    throw new ProblemError({ code: "too-large", message });
  }

  get isEmpty(): boolean {
    return this.pools.size === 0;
  }

  /** The log's names for what was read. Throws unless that is settled. */
  picked(): string[] {
    const all = [...this.pools.values()];
    const picked = all.filter(({ isPicked }) => isPicked);
    const gamesOf = (pools: Pool[]): number =>
      new Set(pools.map(({ game }) => game).filter(Boolean)).size;
    const isSettled =
      this.picks.length > 0 ? picked.length > 0 && gamesOf(picked) < 2 : all.length < 2;
    if (isSettled || all.length === 0) return picked.flatMap(({ names }) => [...names]);
    const listed = all.slice(0, 50).map(({ game, names, pulls }) => {
      const prefix = game !== "" && gamesOf(all) > 1 ? `${game}/` : "";
      return `${[...names].map((name) => quote(prefix + name)).join(" with ")} (${countOf(pulls, "pull")})`;
    });
    const fault =
      this.picks.length > 0 && picked.length === 0
        ? `The log has no pool ${listOf(this.picks)}. It has`
        : "The log has several pools, each with a pity of its own:";
    const problem: Problem = {
      code: "which-pool",
      message: `${fault} ${listed.join(", ")}. Say which this banner is, with --pool or with "pool" in its file.`,
    };
    throw new ProblemError(problem);
  }
}
