// What the optimiser has learned of a program's loops and arrays, from one pass to the next.
import {
  type ArraySpec,
  type Block,
  type Cell,
  eachStatement,
  type Operation,
  type Program,
  type Statement,
  setsSlot,
} from "./program.ts";
import { ANY, between, exactly, includes, join, type Range, TEST, widen } from "./ranges.ts";
import { constantOf, type Value, type Values } from "./values.ts";

/** A cell of a table that may be changed between runs, within this range. */
export interface Knob extends Cell {
  readonly range: Range;
}

/** After this many passes, whatever still changes may be anything. */
const PATIENCE = 10;

/** What one pass saw. */
export interface Findings {
  readonly values: Values;
  /** For each loop, what its variables really held at the top of a pass. */
  readonly reached: Map<Statement, Map<number, Range>>;
  /** For each variable, the most that it is set to outright, and all that is ever added to it. */
  readonly growth: Map<number, { peak: number; total: number }>;
  readonly homes: Map<number, Operation>;
}

export class Facts {
  changed = false;
  /** The slots that are set in several places. */
  readonly variables = new Set<number>();
  /** Those that turned out to be only ever 0 or 1. */
  readonly tests = new Set<number>();
  /** For each loop, the ranges of its variables at the top of a pass. */
  readonly heads = new Map<Statement, Map<number, Range>>();
  readonly arrays: (Range | undefined)[];
  /** The program's arrays, and then the tables that were joined. */
  readonly specs: ArraySpec[];
  private readonly joined = new Map<string, number | undefined>();
  private readonly changeable: ReadonlySet<number>;
  private readonly knobs = new Map<string, Range>();
  private readonly writes = new Map<Block, { slots: Set<number>; arrays: Set<number> }>();
  private passes = 0;
  private isFinal = false;

  constructor(program: Program, body: Block, knobs: readonly Knob[]) {
    this.specs = [...program.arrays];
    this.changeable = new Set(knobs.map(({ array }) => array));
    const seen = new Set<number>();
    eachStatement(body, (each) => {
      if (setsSlot(each)) (seen.has(each.ref) ? this.variables : seen).add(each.ref);
    });
    this.arrays = program.arrays.map(({ values }) =>
      values?.length ? values.map(exactly).reduce(join) : undefined,
    );
    for (const { array, index, range } of knobs) {
      this.knobs.set(`${array} ${index}`, range);
      this.arrays[array] = join(this.arrays[array] ?? range, range);
    }
  }

  startPass(): void {
    this.changed = false;
    this.passes++;
  }

  cell(array: number, index: Value): Range {
    const { values } = this.specs[array];
    const at = constantOf(index);
    if (!values || at === undefined) return this.arrays[array] ?? ANY;
    return this.knobs.get(`${array} ${at}`) ?? exactly(values[at] ?? 0);
  }

  /** One table that gives `outer[inner[i]]` at `i`, if both are fixed. It saves a read each time. */
  joinedTable(outer: number, inner: number): number | undefined {
    const key = `${outer} ${inner}`;
    if (this.joined.has(key)) return this.joined.get(key);
    const [cells, indexes] = [outer, inner].map((array) =>
      this.changeable.has(array) ? undefined : this.specs[array].values,
    );
    const read = cells && indexes?.map((index) => cells[index]);
    // The program checks an index before it uses it, so any value will do for one that is out of range.
    const spare = read?.find((value) => value !== undefined);
    const values = spare === undefined ? undefined : read?.map((value) => value ?? spare);
    if (values) this.arrays.push(values.map(exactly).reduce(join));
    this.joined.set(key, values && this.specs.push({ length: values.length, values }) - 1);
    return this.joined.get(key);
  }

  /** The range that covers both what was known and what has been seen since. */
  grown(known: Range | undefined, seen: Range): Range {
    if (known && (this.isFinal || includes(known, seen))) return known;
    if (!known) return this.passes > 2 * PATIENCE ? ANY : seen;
    this.changed = true;
    return this.passes > PATIENCE ? ANY : widen(known, seen);
  }

  /** A long chain of loops' variables can take a pass for each link. This cuts that short. */
  get hasGivenUp(): boolean {
    return this.passes > 2 * PATIENCE;
  }

  narrow({ reached, growth, homes, values }: Findings): void {
    this.isFinal = true;
    for (const [slot, { ref }] of homes)
      if (includes(TEST, values.ranges[ref])) this.tests.add(slot);
    for (const [loop, ranges] of reached) {
      for (const [slot, { low, high, whole, mayBeNaN }] of ranges) {
        const { peak = Infinity, total = 0 } = growth.get(slot) ?? {};
        // The margin covers the rounding of each addition.
        const most = (Math.max(1, peak) + total) * (whole && total < 2 ** 50 ? 1 : 2);
        this.heads.get(loop)?.set(slot, between(low, Math.min(high, most), whole, mayBeNaN));
      }
    }
  }

  writesOf(block: Block): { slots: Set<number>; arrays: Set<number> } {
    const known = this.writes.get(block);
    if (known) return known;
    const found = { slots: new Set<number>(), arrays: new Set<number>() };
    eachStatement(block, (each) => {
      if (each.op === "store") found.arrays.add(each.ref);
      else if (setsSlot(each) && this.variables.has(each.ref)) found.slots.add(each.ref);
    });
    this.writes.set(block, found);
    return found;
  }
}
