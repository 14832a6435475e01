import { groupBy } from "../collections.ts";
import {
  type Actor,
  awaitsTrigger,
  type Edge,
  EPSILON,
  type Pool,
  type Stage,
} from "../graph/plan.ts";
import { allOf, type Code, exceeds, show, type Term, type Test } from "./code.ts";
import { emitGateDraw, emitRandomFlow } from "./draws.ts";
import { isTrue } from "./formulas.ts";
import type { Layout } from "./layout.ts";

export interface Booking {
  readonly edge: Edge;
  readonly amount: Term;
}

/**
 * The stepper's Ledger and Readings, as generated code. It notes which copies and totals the
 * pass asks for, so that only those are kept.
 */
export class Books {
  readonly code: Code;
  readonly layout: Layout;
  readonly stage: Stage;
  readonly committedCopies = new Set<Pool>();
  readonly openingCopies = new Set<Pool>();
  /** Pools with several takers, which need a running total of what is taken. */
  readonly contested: ReadonlySet<Pool>;
  /** Actors whose firing a label or a trigger depends on. */
  readonly watched: ReadonlySet<Actor>;
  private readonly labelled: ReadonlySet<Pool>;

  constructor(code: Code, layout: Layout, stage: Stage) {
    this.code = code;
    this.layout = layout;
    this.stage = stage;
    const takes = groupBy(
      stage.routers.flatMap((router) => router.takes),
      (edge) => edge.from,
    );
    this.contested = new Set(
      [...takes].filter(([, edges]) => edges.length > 1).map(([pool]) => pool),
    );
    this.labelled = new Set(stage.phase0Labels.map((label) => label.to));
    const sources = new Set<unknown>(layout.plan.stateEdges.map((edge) => edge.from));
    this.watched = new Set(
      [...stage.sources, ...stage.routers].filter((actor) => sources.has(actor)),
    );
  }

  committed(pool: Pool): string {
    this.committedCopies.add(pool);
    return `$committed${pool.index}`;
  }

  opening(pool: Pool): string {
    if (!this.labelled.has(pool)) return this.committed(pool);
    this.openingCopies.add(pool);
    return `$opening${pool.index}`;
  }

  taken(pool: Pool): Term {
    return this.contested.has(pool) ? `$taken${pool.index}` : 0;
  }

  fired(actor: Actor): string {
    return `$fired${actor.index}`;
  }

  /** Unlike the Ledger's, these two may be tiny or negative. */
  available(pool: Pool): Term {
    return this.code.math.subtract(this.opening(pool), this.taken(pool));
  }

  room(pool: Pool): Term {
    return pool.capacity === Infinity
      ? Infinity
      : this.code.math.subtract(pool.capacity, this.layout.level(pool));
  }

  isActive(actor: Actor): Test {
    const { activation, activators, condition, triggers } = actor;
    const tests = activators.map(({ from, comparison, threshold }): Test => {
      if (!threshold) return false;
      const base = threshold.parameter ? `${this.layout.parameter(threshold.parameter)} + ` : "";
      const operator = comparison === "==" || comparison === "!=" ? `${comparison}=` : comparison;
      return `${this.committed(from)} ${operator} ${base}${show(threshold.offset)}`;
    });
    if (awaitsTrigger(actor))
      tests.push(triggers.length > 0 && `${this.layout.triggered(actor)} !== 0`);
    if (activation === "onStart") tests.push("step === 1");
    if (condition) tests.push(isTrue(this.layout.formula(condition)));
    return allOf(tests);
  }

  flow(edge: Edge): Term {
    const { code, layout } = this;
    const { flow } = edge;
    switch (flow.kind) {
      case "constant":
        return flow.value;
      case "all":
        return code.nothingIfTiny(this.available(edge.from as Pool));
      case "percent":
        return code.math.multiply(flow.fraction, this.opening(edge.from as Pool));
      case "parameter":
        return `$flow${flow.parameter.index}`;
      case "formula":
        return code.constant(
          `${layout.formula(flow.formula)} > 0 ? ${layout.formula(flow.formula)} : 0`,
        );
      default:
        return emitRandomFlow(code, layout, edge, flow);
    }
  }

  draw({ id, drawBy }: Actor): string {
    return emitGateDraw(this.code, this.layout, id, drawBy && this.committed(drawBy));
  }

  /** Books in order. Neighbours that carry the same amount share one test. */
  book(bookings: readonly Booking[]): void {
    for (let from = 0, to = 0; from < bookings.length; from = to) {
      const { amount } = bookings[from];
      while (to < bookings.length && bookings[to].amount === amount) to++;
      const edges = bookings.slice(from, to).map(({ edge }) => edge);
      this.code.when(exceeds(amount, EPSILON), () => {
        for (const edge of edges) this.transfer(edge, show(amount));
        const actors = edges
          .flatMap((edge) => [edge.from, edge.to])
          .filter((end) => end.kind !== "pool");
        for (const mark of new Set(actors.flatMap((actor) => this.marksOf(actor))))
          this.code.line(mark);
      });
    }
  }

  private transfer(edge: Edge, amount: string): void {
    const { code, layout } = this;
    const { from, to } = edge;
    if (from.kind === "pool") {
      if (this.contested.has(from)) code.line(`${this.taken(from)} += ${amount};`);
      code.line(`${layout.level(from)} -= ${amount};`);
    }
    if (edge.transit > 0) this.ship(edge, amount);
    else if (to.kind === "pool") code.line(`${layout.level(to)} += ${amount};`);
  }

  ship(edge: Edge, amount: string): void {
    if (edge.transit < this.layout.steps)
      this.code.line(`${this.layout.queue(edge, edge.transit)} += ${amount};`);
  }

  /** The statements that record the actor's firing. */
  marksOf(actor: Actor): string[] {
    return [
      ...(this.watched.has(actor) ? [`${this.fired(actor)} = 1;`] : []),
      ...(actor.kind === "end" ? ["$ended = 1;"] : []),
      ...(actor.activation === "repeat" ? ["$busy = 1;"] : []),
    ];
  }
}
