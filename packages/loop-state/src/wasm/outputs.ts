// Writes a run's results. Bands by step have thousands of results in each run, so those are counted
// where they arise, if they are whole numbers near the usual ones.
import type { Operand, Operands } from "./operands.ts";
import { inMemory, type Scratch, type Storage } from "./storage.ts";

/** Columns of which only a histogram is needed: `cells` of them from `first`, each with a window of `slots` values. */
export interface Windows {
  readonly first: number;
  readonly cells: number;
  readonly slots: number;
}

export interface OutputLayout {
  /** Runs that one column has room for. */
  readonly batch: number;
  readonly outputs: number;
  /** The address of the index of the first of the current runs. */
  readonly run: number;
  /** With the addresses of the arrays that `KernelWindows` describes. */
  readonly windows?: Windows & Record<"table" | "starts" | "written" | "isOn", number>;
}

export interface Writing {
  readonly operands: Operands;
  readonly scratch: Scratch;
  readonly layout: OutputLayout;
  /** Stores a value in the lanes that take part. */
  assign(place: Storage, value: Operand): void;
}

const WORD = { kind: "int", varying: false } as const;

/** `mayCount` is false where only some lanes take part. */
export function output(writing: Writing, column: Operand, value: Operand, mayCount: boolean): void {
  const { operands, scratch, layout } = writing;
  const { code } = operands;
  const { windows } = layout;
  if (!windows || !mayCount || column.constant !== undefined) {
    store(writing, column, value);
    return;
  }
  const cell = scratch.keep(operands.bits("add", column, -windows.first));
  const whole = operands.as(value, "int", value.varying);
  const start = inMemory(operands, WORD, windows.starts, operands.bits("shl", cell, 2));
  const slot = scratch.keep(operands.apply("subtract", [whole, start], "int"));
  const misses = [
    operands.apply("less", [slot, operands.constant(0)], "test"),
    operands.apply("less", [operands.constant(windows.slots - 1), slot], "test"),
  ];
  if (value.kind === "real")
    misses.push(operands.apply("not", [operands.apply("equal", [whole, value], "test")], "test"));
  operands.pushAny(misses.reduce((a, b) => operands.apply("or", [a, b], "test")));
  code.op("i32.eqz");
  inMemory(operands, WORD, windows.isOn).push(0);
  code.op("i32.and").open("if");
  const row = operands.bits("mul", cell, windows.slots);
  const offsets = scratch.keep(operands.bits("shl", operands.bits("add", slot, row), 2));
  for (const offset of operands.lanesOf(offsets)) {
    const count = inMemory(operands, WORD, windows.table, scratch.keep(offset));
    count.assign(operands.bits("add", count, value.varying ? 1 : operands.lanes));
  }
  code.op("else");
  store(writing, column, value);
  code.op("end");
}

function store({ operands, layout, assign }: Writing, column: Operand, value: Operand): void {
  const { batch, outputs, windows } = layout;
  const run = inMemory(operands, WORD, layout.run);
  const offset = operands.bits(
    "shl",
    operands.bits("add", operands.bits("mul", column, batch), run),
    3,
  );
  const place = inMemory(operands, { kind: "real", varying: operands.lanes > 1 }, outputs, offset);
  // Adding 0 turns -0 into 0.
  assign(
    place,
    value.kind === "real" ? operands.apply("add", [value, operands.constant(0)], "real") : value,
  );
  if (!windows) return;
  operands.as(column, "int", false).push(0);
  operands.code.i32(1).access("i32.store8", windows.written);
}
