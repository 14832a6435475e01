// The diagram's part of a step: the main pass, then rounds for as long as a `repeat` node fires.
import { quote } from "@tickwork/documents";
import type { Actor, Pool, Stage } from "../graph/plan.ts";
import { grouped, LIMITS } from "../limits.ts";
import type { Lowering } from "../lowering/lowering.ts";
import { add, and, any, equal, not, or } from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { Ledger } from "./ledger.ts";
import { Readings } from "./readings.ts";
import { moveAlone, route } from "./routing.ts";

export function lowerDiagram(model: Lowering): void {
  const { b, plan, ended } = model;
  for (const { send } of model.queues) b.set(send, 0);
  lowerPass(model, plan.main, 0);
  const { round } = plan;
  if (!round) return;

  const goesOn = b.variable(not(ended));
  b.loop(
    LIMITS.rounds + 1,
    (index) => {
      const fired = lowerPass(model, round, b.let(add(index, 1)));
      b.when(equal(index, LIMITS.rounds), () => {
        for (const [{ id, path }, test] of fired) {
          const wording = [
            `${quote(id)} still fired after ${grouped(LIMITS.rounds)} rounds. A node that repeats needs a Pool that runs out, or an "if" that turns false.`,
          ];
          b.fault(test, { code: "repeat-limit", path, wording });
        }
      });
      goesOn.set(and(any([...fired.values()]), not(ended)));
    },
    goesOn,
  );
}

/** Gives whether each of the stage's actors fired. */
export function lowerPass(model: Lowering, stage: Stage, round: Expr): Map<Actor, Expr> {
  const { b, plan } = model;
  const actors = [...stage.sources, ...stage.routers];
  b.note({ kind: "pass" }, [round]);

  // Phase 0: state edges.
  const readings = new Readings(model, stage, round);
  const ledger = new Ledger(model, stage, readings);
  const pass = { model, readings, ledger };

  // Phase 1: Sources. Phase 2: routers.
  for (const source of stage.sources)
    b.when(readings.isActive(source), () => moveAlone(pass, source));
  route(pass, stage);

  // Phase 2.5: arrivals, then the labels whose source fired.
  const arrivals = round === 0 ? plan.edges.filter(({ transit }) => transit > 0) : [];
  for (const edge of arrivals) ledger.deliver(edge, model.queue(edge).due);
  const fired = new Map(actors.map((actor) => [actor, b.let(ledger.fired(actor))]));
  ledger.applyLabels(stage.afterPullLabels, ({ from }) => fired.get(from as Actor) ?? 0);

  const touched = [
    ...actors.flatMap(({ takes, outputs }) => [
      ...takes.map(({ from }) => from),
      ...outputs.map(({ to }) => to),
    ]),
    ...[...arrivals, ...stage.phase0Labels, ...stage.afterPullLabels].map(({ to }) => to),
    ...plan.pools.filter((pool) => round === 0 && model.pool(pool).mayStartTiny),
  ];
  ledger.commit(
    [...new Set(touched)]
      .filter((node): node is Pool => node.kind === "pool")
      .sort((x, y) => x.index - y.index),
  );

  for (const [actor, test] of fired) {
    model.countFiring(actor.id, test);
    if (actor.kind === "end") b.set(model.ended, or(model.ended, test));
  }
  const firedById = new Map([...fired].map(([{ id }, test]) => [id, test]));
  for (const edge of plan.stateEdges) {
    const test = firedById.get(edge.from.id);
    if (edge.mode === "trigger" && test !== undefined)
      b.set(model.queue(edge).send, or(model.queue(edge).send, test));
  }
  return fired;
}
