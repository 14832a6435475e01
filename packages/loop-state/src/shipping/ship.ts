// Lowers a model to the program that a game runs: plain data, with its actions.
import type { Graph } from "../graph/load.ts";
import { isActor } from "../graph/plan.ts";
import { LiveBlocks } from "../live/layout.ts";
import type { Event } from "../lowering/events.ts";
import { Lowering } from "../lowering/lowering.ts";
import { type Block, type Operation, type Statement, statement } from "../program/program.ts";
import type { Note, Program } from "../runtime/program.ts";
import { nodeAction } from "./node-action.ts";
import { ruleActions } from "./rule-action.ts";

/** What a game is told of an event, in a step or in the action with that id. */
function noteOf(graph: Graph, event: Event, action: string | undefined): Note | undefined {
  if (event.kind === "moved") {
    const { from, to } = event.edge;
    return { kind: "nodes-fired", nodes: [from, to].filter(isActor).map(({ id }) => id) };
  }
  if (event.kind === "no-value" || event.kind === "fired" || event.kind === "turn") return event;
  if (action === undefined) return undefined;
  if (event.kind === "change") return event.cause.kind === "rule" ? event : undefined;
  if (!("rule" in event)) return undefined;
  const { kind, rule } = event;
  if (rule !== action || (kind !== "test-failed" && kind !== "nothing-to-choose")) return event;
  const test = graph.plan.script.rules.get(rule)?.test?.text;
  const message = kind === "test-failed" ? `needs ${test}` : "nothing to choose";
  return { kind: "refused", rule, code: "not-allowed", message };
}

export function shipProgram(graph: Graph): { program: Program; model: Lowering } {
  const { plan } = graph;
  const model = new Lowering(graph, {
    purpose: "explain",
    free: plan.parameters.map(({ id }) => id),
  });
  const { b } = model;
  const live = new LiveBlocks(graph, model);
  const element = b.slot();
  const lowered = [
    ...graph.file.nodes.flatMap(({ id, label }) => {
      const [node, count] = [plan.nodes.get(id), live.acts.get(id)];
      return node && isActor(node) && count ? nodeAction(model, node, label, count) : [];
    }),
    ...[...plan.script.rules.values()].flatMap((rule) =>
      rule.activation === "interactive" ? ruleActions(model, rule, element) : [],
    ),
  ];

  const events: Note[] = [];
  const plain = (block: Block, action?: string): Block =>
    block.flatMap((each): Statement | Block => {
      const { op, ref, args, blocks } = each;
      if (op === "warn") return [];
      if (op === "draw") return plain(blocks[0], action);
      if (op !== "note") return { ...each, blocks: blocks.map((inner) => plain(inner, action)) };
      const note = noteOf(graph, b.events[ref], action);
      if (!note) return [];
      return statement(op, events.push(note) - 1, note.kind === "nodes-fired" ? [] : args);
    });
  const actions = lowered.map(({ elements, attempt, preview, ...action }) => {
    const finished = (block: Block): Block => live.trim(plain(block, action.id));
    return {
      ...action,
      elements: elements && { ...elements, range: finished(elements.range) },
      attempt: finished(attempt),
      preview: preview && finished(preview),
    };
  });
  const layout = live.finish(plain);
  const program: Program = {
    ...layout,
    events,
    warnings: [],
    queues: layout.queues.map(({ edge: _, ...queue }) => queue),
    parameters: plan.parameters.map((each) => [each.id, model.parameter(each) as Operation]),
    actions,
    element,
  };
  return { program, model };
}
