// Phase 2. Each network's tree of cases becomes nested ifs, with straight-line moves at the
// leaves. A path that leaves the tree falls through to the code shared with the stepper.
import { fixedActivity, fixedSign } from "../graph/plan.ts";
import type { Fork } from "../step/cases.ts";
import type { Question, Schedule } from "../step/schedule.ts";
import type { Books } from "./books.ts";
import { exceeds, show, type Term } from "./code.ts";
import { DRAW_RANGE } from "./draws.ts";
import { emitAlone, emitGroup, isTangled } from "./moves.ts";
import type { Network, Span } from "./networks.ts";
import { troublesOf } from "./shared.ts";

/** Edges compiled for one network, over all its cases. More would not be optimised. */
const EDGES_MAX = 600;
const DEPTH_MAX = 100;

/** The cases to compile: those met first, which are the common ones. */
export function compiledCases({ cases }: Network): Schedule[] {
  let edges = 0;
  return cases.known.filter(({ moves }) => {
    if (edges > EDGES_MAX || moves.some(({ mover }) => mover.kind === "group" && isTangled(mover)))
      return false;
    for (const { mover } of moves) {
      edges +=
        mover.kind === "group" ? mover.links.length * mover.lanes.length : mover.takes.length;
    }
    edges++;
    return true;
  });
}

export class SpanEmitter {
  private readonly books: Books;
  private readonly span: Span;
  private readonly index: number;
  private readonly compiled: Schedule[];
  /** Carries the case from the network's first span to its later ones; -1 is the shared code. */
  private readonly choice: string | undefined;
  private fallsThrough = false;

  constructor(books: Books, span: Span, index: number) {
    const { routers } = span.network;
    this.books = books;
    this.span = span;
    this.index = index;
    this.compiled = compiledCases(span.network);
    const isWhole =
      span.first === routers[0].index && span.last === routers[routers.length - 1].index;
    this.choice = isWhole ? undefined : `$choice${routers[0].index}`;
  }

  emit(): void {
    const { code } = this.books;
    const { network, first } = this.span;
    if (first === network.routers[0].index) {
      const body = code.block(() => {
        this.emitTree(network.cases.root, 0);
        if (!this.fallsThrough) return;
        if (this.choice) code.line(`${this.choice} = -1;`);
        this.emitSharedDecision();
        this.emitSharedMove();
      });
      code.line(`network: ${body}`);
      return;
    }
    code.line(`switch (${this.choice}) {`);
    for (const [i, schedule] of this.compiled.entries()) {
      const moves = code.block(() => this.emitMoves(schedule));
      if (moves) code.line(`case ${i}: ${moves} break;`);
    }
    code.line(`case -1: ${code.block(() => this.emitSharedMove())}\n}`);
  }

  private emitTree(at: Fork | Schedule | undefined, depth: number): void {
    const { code, layout } = this.books;
    if (at && "question" in at && depth < DEPTH_MAX) {
      this.emitQuestion(at.question, (answer) => this.emitTree(at.answers.get(answer), depth + 1));
    } else if (at && "moves" in at && this.compiled.includes(at)) {
      for (const [trouble, id] of troublesOf(at)) code.line(layout.flag(trouble, id));
      if (this.choice) code.line(`${this.choice} = ${this.compiled.indexOf(at)};`);
      this.emitMoves(at);
      code.line("break network;");
    } else {
      this.fallsThrough = true;
    }
  }

  private emitQuestion(question: Question, follow: (answer: number) => void): void {
    const { books } = this;
    if (question.kind === "pick") {
      this.emitPick(question, follow);
      return;
    }
    const test =
      question.kind === "active"
        ? books.isActive(question.router)
        : exceeds(books.flow(question.edge), 0);
    books.code.when(
      test,
      () => follow(1),
      () => follow(0),
    );
  }

  private emitPick(
    { gate, branches }: Question & { kind: "pick" },
    follow: (answer: number) => void,
  ): void {
    const { code } = this.books;
    const { math } = code;
    const picks = branches.flatMap((edge, index) => (fixedSign(edge.flow) === false ? [] : index));
    const weights = picks.map((index) => this.books.flow(branches[index]));
    const total = weights.reduce(math.add, 0);
    let share: Term = 0;
    const cuts = weights.map((weight) => {
      share = math.add(share, math.divide(weight, total));
      const cut = math.multiply(share, DRAW_RANGE);
      return typeof cut === "number" ? Math.ceil(cut) : cut;
    });
    // Past the last cut, the pick is the last branch with a weight.
    const endsSure = picks.length > 0 && fixedSign(branches[picks[picks.length - 1]].flow);
    const draw = picks.length > 0 ? this.books.draw(gate) : "0";
    const search = (low: number, high: number): void => {
      if (low < high) {
        const middle = (low + high) >> 1;
        code.when(
          `${draw} < ${show(cuts[middle])}`,
          () => search(low, middle),
          () => search(middle + 1, high),
        );
      } else if (low < picks.length) {
        follow(picks[low]);
      } else {
        code.when(
          exceeds(total, 0),
          () => follow(Number.NaN),
          () => follow(-1),
        );
      }
    };
    search(0, picks.length - (endsSure ? 1 : 0));
  }

  private emitMoves({ moves }: Schedule): void {
    for (const { mover, slot } of moves) {
      if (slot < this.span.first || slot > this.span.last) continue;
      if (mover.kind === "group") emitGroup(this.books, mover);
      else emitAlone(this.books, mover);
    }
  }

  private emitSharedDecision(): void {
    const { books } = this;
    const { code } = books;
    const { routers, edges } = this.span.network;
    for (const router of routers) {
      if (fixedActivity(router) === undefined)
        code.line(`shared.active[${router.index}] = ${books.isActive(router)} ? 1 : 0;`);
      if (router.probabilistic)
        code.line(
          code.block(() => code.line(`shared.draws[${router.index}] = ${books.draw(router)};`)),
        );
    }
    for (const edge of edges.filter(
      ({ flow }) => flow.kind !== "constant" && flow.kind !== "all",
    )) {
      code.line(
        code.block(() => code.line(`shared.flows[${edge.index}] = ${show(books.flow(edge))};`)),
      );
    }
    code.line(`shared.decide(${this.index});`);
  }

  private emitSharedMove(): void {
    const { books } = this;
    const { code, layout } = books;
    const { routers, edges, pools } = this.span.network;
    const drawnOn = new Set(routers.flatMap((router) => router.takes.map((edge) => edge.from)));
    for (const pool of pools) code.line(`ledger.level[${pool.index}] = ${layout.level(pool)};`);
    for (const pool of drawnOn) {
      code.line(
        `ledger.opening[${pool.index}] = ${books.opening(pool)}; ledger.taken[${pool.index}] = ${books.taken(pool)};`,
      );
    }
    code.line(`shared.move(${this.index});`);
    for (const pool of pools) code.line(`${layout.level(pool)} = +ledger.level[${pool.index}];`);
    for (const pool of drawnOn) {
      if (books.contested.has(pool))
        code.line(`${books.taken(pool)} = +ledger.taken[${pool.index}];`);
    }
    for (const edge of edges)
      if (edge.transit > 0) books.ship(edge, `ledger.carried[${edge.index}]`);
    for (const router of routers) {
      code.when(`ledger.fired[${router.index}]`, () => {
        for (const mark of books.marksOf(router)) code.line(mark);
      });
    }
  }
}
