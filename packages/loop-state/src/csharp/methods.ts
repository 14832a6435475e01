// The model's own part of the C# class: a method for each rule's turn, each action, and the start.
import { compareText } from "../collections.ts";
import { lastingPlaces } from "../live/layout.ts";
import { type Block, eachStatement, isConstant, type Statement } from "../program/program.ts";
import { isReported, slice } from "../program/slice.ts";
import type { Note, Program } from "../runtime/program.ts";
import { braces, type Context, Method } from "./method.ts";
import type { Places } from "./places.ts";
import { inlined, sharedSlots } from "./tidy.ts";
import { Identifiers, textLiteral } from "./words.ts";

/** .NET allows a method 65,534 local variables, and compiles long methods slowly. */
const STATEMENTS_MAX = 2000;

/** What can fire in a step: the nodes in id order, and then the rules. */
export function firingIds({ events }: Program): { nodes: string[]; rules: string[] } {
  const nodes = events.flatMap((note) => (note.kind === "nodes-fired" ? note.nodes : []));
  const rules = events.flatMap((note) => (note.kind === "fired" ? note.rule : []));
  return { nodes: [...new Set(nodes)].sort(compareText), rules: [...new Set(rules)] };
}

function only(block: Block, isKept: (note: number) => boolean): Block {
  return block.flatMap((each) =>
    each.op === "note" && !isKept(each.ref)
      ? []
      : { ...each, blocks: each.blocks.map((inner) => only(inner, isKept)) },
  );
}

/** Cuts a block at each rule's turn, and where it grows too long. */
function partsOf({ events }: Program, block: Block, first: string): [string, Block][] {
  const parts: [string, Statement[]][] = [[first, []]];
  let size = 0;
  for (const each of block) {
    const note = each.op === "note" ? events[each.ref] : undefined;
    const isTurn = note?.kind === "turn";
    if (isTurn || size > STATEMENTS_MAX) {
      parts.push([isTurn ? `rule ${note.rule}` : parts[parts.length - 1][0], []]);
      size = 0;
    }
    if (!isTurn) parts[parts.length - 1][1].push(each);
    eachStatement([each], () => size++);
  }
  return parts.filter(([, statements]) => statements.length > 0);
}

export function printMethods(program: Program, places: Places): string[] {
  const { blocks, actions, events, pools } = program;
  const lasting = new Set(lastingPlaces(blocks));
  const names = new Identifiers();
  const methods: { name: string; calls?: string[]; body: Block }[] = [];
  const add = (name: string, block: Block, isKept = (_: Note): boolean => false): string => {
    const trimmed = (some: Block): Block => slice(some, isReported, lasting);
    const heard = trimmed(only(block, (note) => isKept(events[note])));
    const parts = partsOf(program, trimmed(inlined(heard, lasting)), `${name} part`);
    const own = names.of(name);
    if (parts.length <= 1) methods.push({ name: own, body: parts[0]?.[1] ?? [] });
    else {
      const inner = parts.map(([title, body]) => ({ name: names.of(title), body }));
      methods.push({ name: own, calls: inner.map((each) => each.name), body: [] }, ...inner);
    }
    return own;
  };
  add("run step", blocks.step, ({ kind }) => ["turn", "fired", "nodes-fired"].includes(kind));
  add("run traits", blocks.traits);
  add("run setup", blocks.setup);
  add("run start", blocks.start);
  add("run registers", blocks.registers);
  const cases = actions.map(({ id, elements, attempt, preview }, at) => {
    const isOwn = (note: Note): boolean =>
      (note.kind === "price" || note.kind === "cannot-pay" || note.kind === "refused") &&
      note.rule === id;
    const call = (verb: string, block: Block | undefined): string =>
      block ? `case ${at}: ${add(`${verb} ${id}`, block, isOwn)}(); break;` : "";
    return [
      call("attempt", attempt),
      call("preview", preview),
      call("elements of", elements?.range),
    ];
  });

  const { nodes, rules } = firingIds(program);
  const firing = new Map([...nodes, ...rules].map((id, at) => [id, at]));
  const fired = (id: string): string => `Fired(${firing.get(id)}); // ${textLiteral(id)}`;
  const firsts = new Map(pools.map(({ members, place }) => [members[0], places.indexOf(place)]));
  const context: Context = {
    program,
    places,
    shared: new Set([
      ...sharedSlots(methods.map(({ body }) => body)),
      ...pools.flatMap(({ capacity }) =>
        isConstant(capacity) || capacity.op !== "slot" ? [] : capacity.ref,
      ),
    ]),
    note(note, arg) {
      if (note.kind === "nodes-fired") return note.nodes.map(fired).join("\n");
      if (note.kind === "refused")
        return `Refuse(${textLiteral(note.code)}, ${textLiteral(note.message)});`;
      if (note.kind !== "price" && note.kind !== "cannot-pay")
        return fired((note as Note & { kind: "fired" }).rule);
      const member = `${firsts.get(note.members[0])} + ${arg(0, "index")}`.replace(/ \+ 0$/, "");
      return note.kind === "price"
        ? `Charge(${member}, ${arg(1)});`
        : `FallShort(${member}, ${arg(1)}, ${arg(2)});`;
    },
  };
  const capacities = pools.map(({ place, capacity, members: { length } }) => {
    const [first, method] = [places.indexOf(place), new Method(context)];
    if (length === 1) return `capacities[${first}] = ${method.number(capacity)};`;
    const value =
      typeof capacity === "number"
        ? method.number(capacity)
        : places.cell({ ref: capacity.ref, args: [] }, "i");
    return `for (int i = 0; i < ${length}; i++) capacities[${first} + i] = ${value};`;
  });
  const dispatch = ["RunAttempt", "RunPreview", "RunElements"].map((name, column) => {
    const lines = cases.map((each) => each[column]).filter((line) => line !== "");
    const body = lines.length > 0 ? `switch (action)\n${braces(lines.join("\n"))}` : "";
    return `void ${name}(int action)\n${braces(body)}`;
  });
  return [
    ...methods.map(({ name, calls, body }) => {
      const text = calls?.map((call) => `${call}();`).join("\n") ?? new Method(context).block(body);
      return `void ${name}()\n${braces(text)}`;
    }),
    ...dispatch,
    `void ReadCapacities()\n${braces(capacities.join("\n"))}`,
  ];
}
