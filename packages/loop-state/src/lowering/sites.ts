// Gives each draw of a rule or trait its site, which no edit to another rule changes.
import { callsOf, DRAWS, type Expression } from "../expression/syntax.ts";
import type { Builder } from "../program/builder.ts";
import type { Source } from "../program/distributions.ts";
import { add } from "../program/operations.ts";
import type { Operation } from "../program/program.ts";
import { expressionsOf, type Script, type Term } from "../rules/script.ts";

/** A call such as `roll(p)`, or a rule's `choose: random`. */
type Drawn = Expression | Term;

const drawsIn = (bodies: readonly Expression[]): Drawn[] =>
  bodies.flatMap((body) => callsOf(body, Object.keys(DRAWS)));

export class Sites {
  /** How often each site in a rule has drawn, by a name such as `fight#1`. */
  readonly counts = new Map<string, Operation>();
  /** The same for traits, which draw only before the run starts. */
  readonly traitCounts = new Map<string, Operation>();
  /** By site, its draw as it was written. */
  readonly texts = new Map<number, string>();
  private readonly sources = new Map<Drawn, Source>();

  constructor(b: Builder, { traits, rules }: Script) {
    for (const [id, { body }] of traits) this.number(b, id, drawsIn([body]), this.traitCounts);
    for (const rule of rules.values()) {
      const { test, choice } = rule;
      const draws = drawsIn(expressionsOf(rule));
      const upToChoice = drawsIn([test, choice].flatMap((term) => term?.body ?? [])).length;
      this.number(
        b,
        rule.id,
        choice?.way === "random" ? draws.toSpliced(upToChoice, 0, choice) : draws,
        this.counts,
      );
    }
  }

  private number(
    b: Builder,
    elementId: string,
    draws: readonly Drawn[],
    counts: Map<string, Operation>,
  ): void {
    for (const [at, draw] of draws.entries()) {
      const site = b.site({
        elementId,
        purpose: `draw-${at + 1}`,
        clock: "count",
        generator: "tickwork",
      });
      const counter = b.slot();
      counts.set(`${elementId}#${at + 1}`, counter);
      const begin: Source["begin"] = () => {
        const count = b.let(counter);
        b.set(counter, add(count, 1));
        return (index) => ({ op: "random", ref: site, args: [count, 0, index] });
      };
      this.sources.set(draw, { site, begin });
    }
  }

  sourceOf(draw: Drawn, text: string): Source {
    const source = this.sources.get(draw) as Source;
    this.texts.set(source.site, text);
    return source;
  }
}
