// Lowers a model for a run that goes a step at a time, and says where its state lies.
import type { Graph } from "../graph/load.ts";
import { countRenames, poolRenames } from "../graph/renames.ts";
import type { Event } from "../lowering/events.ts";
import type { Lowering, Queue } from "../lowering/lowering.ts";
import type { Places } from "../lowering/pools.ts";
import { namesOf } from "../lowering/values.ts";
import { keySites } from "../program/luck.ts";
import { add, equal, select } from "../program/operations.ts";
import { type Block, type Expr, eachStatement, type Operation } from "../program/program.ts";
import { isReported, type Place, slice, writeOf } from "../program/slice.ts";
import type { BlockName, Layout, QueueLayout } from "../runtime/program.ts";

type Entry = readonly [id: string, place: Operation];

const entriesOf = (members: readonly string[], places: Places): Entry[] =>
  members.map((id, member) => [id, places(member)]);

export const poolPlaces = ({ pools }: Lowering): Entry[] =>
  pools.flatMap(({ members, place }) => entriesOf(members, place));

function countPlaces({ pools, firings, sites }: Lowering): Entry[] {
  const totals = pools.flatMap(({ members, totals }) =>
    Object.entries(totals).flatMap(([name, places]) =>
      entriesOf(
        members.map((id) => `${name}(${id})`),
        places,
      ),
    ),
  );
  return [
    ...sites.counts,
    ...[...firings].map(([id, place]): Entry => [`times(${id})`, place]),
    ...totals,
  ];
}

/** Whatever is set before the first step lasts from one step to the next. */
export function lastingPlaces({ traits, setup, start }: Layout["blocks"]): Place[] {
  const lasting: Place[] = [];
  eachStatement([...traits, ...setup, ...start], (each) =>
    lasting.push(writeOf(each) ?? Number.NaN),
  );
  return lasting;
}

/** The blocks of a run. More may be lowered before `finish` is called. */
export class LiveBlocks {
  /** By interactive node, how often an action has drawn its luck. */
  readonly acts = new Map<string, Operation>();
  private readonly graph: Graph;
  private readonly model: Lowering;
  private readonly given = new Map<string, Operation>();
  private readonly blocks: Record<BlockName, Block>;
  private lasting: Place[] | undefined;

  constructor(graph: Graph, model: Lowering) {
    const { b, plan } = model;
    this.graph = graph;
    this.model = model;
    for (const { id, activation } of plan.actors)
      if (activation === "interactive") this.acts.set(id, b.slot());
    const unlessGiven = (id: string, drawn: Expr): Expr => {
      const given = b.slot();
      this.given.set(id, given);
      return select(equal(given, given), given, drawn);
    };
    this.blocks = {
      traits: b.block(() => model.lowerTraits(unlessGiven)),
      setup: b.block(() => model.lowerSetup()),
      start: b.block(() => {
        model.lowerStart();
        for (const count of this.acts.values()) b.set(count, 0);
      }),
      step: b.block(() => model.lowerStep(add(model.step, 1))),
      registers: b.block(() => outputRegisters(graph, model)),
    };
  }

  /** Drops what no later step needs. Call it once all blocks are lowered. */
  trim(block: Block): Block {
    this.lasting ??= lastingPlaces(this.blocks);
    return slice(block, isReported, this.lasting);
  }

  finish(rewrite = (block: Block): Block => block): Layout<Event, QueueLayout & Queue> {
    const { graph, model } = this;
    const { slots, arrays, sites, events, faults, warnings } = model.b;
    const counts = [
      ...countPlaces(model),
      ...[...this.acts].map(([id, place]): Entry => [`acts(${id})`, place]),
    ];
    const blocks = Object.entries(this.blocks).map(([name, block]) => [
      name,
      this.trim(rewrite(block)),
    ]);
    return {
      ...{ slots, arrays, sites: keySites(sites), events, faults, warnings },
      blocks: Object.fromEntries(blocks),
      step: model.step,
      ended: model.ended,
      pools: model.pools.map((store) => ({
        id: store.id,
        members: store.members,
        place: store.place(0),
        capacity: store.capacity(0),
      })),
      traits: [...model.traits].map(([id, value]) => ({
        id,
        place: value.expr,
        given: this.given.get(id) as Operation,
        names: namesOf(value, model.texts),
      })),
      counts,
      renames: {
        pools: poolRenames(graph.file, graph.checked.members),
        counts: countRenames(
          counts.map(([id]) => id),
          graph.plan.script.rules,
        ),
      },
      queues: model.queues.map((queue) => ({
        ...queue,
        id: queue.edge.id,
        target: queue.edge.to.id,
        isTrigger: !("flow" in queue.edge),
      })),
      registers: graph.registers.map(({ id }) => id),
    };
  }
}

function outputRegisters({ registers }: Graph, model: Lowering): void {
  const { b, plan } = model;
  const columns = new Map(registers.map(({ id }, column) => [id, column]));
  const readings = model.registers.prepare(plan.registers);
  for (const register of plan.registers) {
    const members = model.registers.members(register);
    const first = columns.get(members[0]) ?? 0;
    const write = (member: Operation | number): void =>
      b.output(add(first, member), model.registers.shown(register, member, readings));
    if (register.each) b.loop(members.length, write);
    else write(0);
  }
}
