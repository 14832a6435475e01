// Which slots and arrays can still matter at each point. Only those tell two states apart.
import type { ArraySpec, Block, Statement } from "../program/program.ts";
import { eachRead, type Place, placeOfArray } from "../program/slice.ts";

export type Live = ReadonlySet<Place>;

interface Effect {
  /** Read before anything here sets it. */
  readonly reads: Live;
  /** Set on every path. */
  readonly kills: Live;
}

export class Liveness {
  private readonly arrays: readonly ArraySpec[];
  private readonly effects = new Map<Statement, Effect>();

  constructor(arrays: readonly ArraySpec[]) {
    this.arrays = arrays;
  }

  before(block: Block, after: Live): Live {
    const live = new Set(after);
    for (const each of block.toReversed()) {
      const { reads, kills } = this.effectOf(each);
      for (const place of kills) live.delete(place);
      for (const place of reads) live.add(place);
    }
    return live;
  }

  private effectOf(each: Statement): Effect {
    const known = this.effects.get(each);
    if (known) return known;
    const { op, ref, args, blocks } = each;
    const reads = new Set(blocks.flatMap((block) => [...this.before(block, new Set())]));
    eachRead(each, (place) => reads.add(place));
    let kills: Place[] = [];
    if (op === "set" || op === "draw") kills = [ref];
    if (op === "store" && this.arrays[ref].isScratch && args[0] === 0) kills = [placeOfArray(ref)];
    if (op === "if") {
      const [yes, no] = blocks.map(
        (block) => new Set(block.flatMap((inner) => [...this.effectOf(inner).kills])),
      );
      kills = [...yes].filter((place) => no.has(place));
    }
    const effect = { reads, kills: new Set(kills) };
    this.effects.set(each, effect);
    return effect;
  }
}
