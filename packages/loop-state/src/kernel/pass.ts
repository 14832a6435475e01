// The generated twin of step/pass.ts, as a list of blocks that can be shared out among functions.
import { unique } from "../collections.ts";
import {
  type Actor,
  awaitsTrigger,
  EPSILON,
  isActor,
  type Label,
  type Pool,
  type Stage,
  type Trigger,
} from "../graph/plan.ts";
import { Books } from "./books.ts";
import type { Code } from "./code.ts";
import { emitFormula } from "./formulas.ts";
import type { Layout } from "./layout.ts";
import { emitAlone } from "./moves.ts";
import type { Span } from "./networks.ts";
import { SpanEmitter } from "./routing.ts";

/** `spans` are those of every stage, since the shared code knows them by index. */
export function emitPass(
  code: Code,
  layout: Layout,
  stage: Stage,
  spans: readonly Span[],
): string[] {
  const books = new Books(code, layout, stage);
  const { plan, steps } = layout;
  const isMain = stage === plan.main;
  const each = <Item>(
    items: Iterable<Item>,
    write: (item: Item, index: number) => void,
  ): string[] => Array.from(items, (item, index) => code.block(() => write(item, index)));

  const triggers = plan.actors
    .filter(awaitsTrigger)
    .flatMap((actor) => actor.triggers)
    .filter(({ from, delay }) => isActor(from) && delay + 1 < steps);
  const arrivals = isMain ? plan.edges.filter(({ transit }) => transit > 0 && transit < steps) : [];

  const reading = [
    ...each(isMain ? plan.actors.filter(awaitsTrigger) : [], (actor) =>
      code.line(`${layout.triggered(actor)} = 0;`),
    ),
    ...each(isMain ? triggers : [], (trigger) => emitDelivery(books, trigger)),
    ...each(stage.formulas, (formula) => emitFormula(code, layout, formula)),
    ...each([...stage.sources, ...stage.routers], (actor) => emitFormulaChecks(books, actor)),
  ];
  const labelling = [
    ...each(stage.phase0Labels, (label) => emitLabel(books, label)),
    ...each(unique(stage.phase0Labels.map((label) => label.to)), (pool) =>
      emitClamp(books, pool, 0),
    ),
  ];
  const moving = [
    ...each(stage.sources, (source) =>
      code.when(books.isActive(source), () => emitAlone(books, source)),
    ),
    ...each(spans, (span, index) => {
      if ((span.network.routers[0].activation !== "repeat") === isMain)
        new SpanEmitter(books, span, index).emit();
    }),
    ...each(arrivals, (edge) => {
      code.line(
        `${layout.level(edge.to as Pool)} += ${layout.queue(edge, 0)}; ${layout.queue(edge, 0)} = 0;`,
      );
    }),
    ...each(stage.afterPullLabels, (label) => {
      code.when(`${books.fired(label.from as Actor)} !== 0`, () => emitLabel(books, label));
    }),
    ...each(
      triggers.filter(({ from }) => books.watched.has(from as Actor)),
      (trigger) => {
        code.line(
          `if (${books.fired(trigger.from as Actor)} !== 0) ${layout.queue(trigger, 0)} = 1;`,
        );
      },
    ),
    ...each(unsettled(books), (pool) => emitClamp(books, pool, EPSILON)),
  ];

  // Only now is it known which copies the pass needs.
  return [
    ...[...books.committedCopies].map(
      (pool) => `${books.committed(pool)} = ${layout.level(pool)};`,
    ),
    ...[...books.contested].map((pool) => `${books.taken(pool)} = 0;`),
    ...[...books.watched].map((actor) => `${books.fired(actor)} = 0;`),
    ...reading,
    ...labelling,
    ...[...books.openingCopies].map((pool) => `${books.opening(pool)} = ${layout.level(pool)};`),
    ...moving,
  ];
}

function emitDelivery({ code, layout }: Books, trigger: Trigger): void {
  const pulse = layout.queue(trigger, 0);
  code.line(`if (${pulse} !== 0) { ${pulse} = 0; ${layout.triggered(trigger.to as Actor)} = 1; }`);
}

function emitFormulaChecks(
  { code, layout }: Books,
  { id, condition, takes, outputs }: Actor,
): void {
  if (condition)
    code.line(
      `if (${layout.formula(condition)} !== ${layout.formula(condition)}) ${layout.flag("if-value", id)}`,
    );
  for (const { id: edgeId, flow } of [...takes, ...outputs]) {
    if (flow.kind === "formula")
      code.line(
        `if (!(${layout.formula(flow.formula)} >= 0)) ${layout.flag("flow-value", edgeId)}`,
      );
  }
}

function emitLabel(books: Books, { from, to, operator, operand }: Label): void {
  const level = books.layout.level(to);
  const x = operand === "source" ? books.committed(from as Pool) : operand;
  books.code.line(
    operator === "=" ? `${level} += ${x} - ${level};` : `${level} ${operator}= ${x};`,
  );
}

/** NaN passes through, so that an overflow can be found once, at the end of the run. */
function emitClamp({ code, layout }: Books, pool: Pool, least: number): void {
  const level = layout.level(pool);
  if (pool.capacity < Infinity)
    code.line(`if (${level} > ${pool.capacity}) ${level} = ${pool.capacity};`);
  code.line(`if (${level} < ${least}) ${level} = 0;`);
}

/** The Pools that a pass can leave tiny, negative or over capacity. One that only gains cannot be. */
function unsettled({ stage, layout }: Books): Set<Pool> {
  const isSafe = ({ operator, operand }: Label): boolean =>
    operand !== "source" &&
    (operator === "+" ? operand === 0 || operand >= EPSILON : operator === "=" && operand === 0);
  const filled = [...stage.sources, ...stage.routers].flatMap((actor) =>
    actor.outputs.map((edge) => edge.to),
  );
  const labels = [...stage.phase0Labels, ...stage.afterPullLabels];
  return new Set([
    ...stage.routers.flatMap((router) => router.takes.map((edge) => edge.from)),
    ...filled.filter((to): to is Pool => to.kind === "pool" && to.capacity < Infinity),
    ...labels
      .filter((label) => label.to.capacity < Infinity || !isSafe(label))
      .map((label) => label.to),
    ...layout.plan.pools.filter(({ initial }) => initial > 0 && initial < EPSILON),
  ]);
}
