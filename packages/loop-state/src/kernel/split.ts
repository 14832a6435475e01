// A large kernel cannot be one function: V8 would not optimise it. Nor can it be straight-line
// code in many: that outgrows the processor's instruction cache and costs ten times as much a
// node. But large graphs repeat themselves, so blocks of one shape become a loop over a table.

/** A variable that lasts for the run, a block's own name, or a number. */
const TOKEN = /(\$[a-z]+\d*)|(\bx\d+\b)|(?:(?<=\(|, )-)?\b\d[\d.]*(?:e[-+]?\d+)?\b/g;
export const LASTING: RegExp = /\$[a-z]+\d*/g;
const ASSIGNED = /\$[a-z]+\d*(?= [-+]?= )|queues/g;

export interface Sizes {
  /** The most characters of source in a kernel that is one function. */
  readonly whole: number;
  /** About how many go in each function of one that is split. */
  readonly part: number;
  /** The fewest blocks that make a loop. */
  readonly loop: number;
}

export const SIZES: Sizes = { whole: 60_000, part: 6000, loop: 4 };

/** A block as a shape with holes, and what fills them. */
interface Instance {
  readonly text: string;
  readonly shape: string;
  readonly operands: readonly string[];
}

export class Splitter {
  readonly functions: string[] = [];
  /** Each lasting variable's place in the array `memory`. */
  readonly places = new Map<string, number>();
  /** The loops' tables. */
  readonly wholes: number[] = [];
  readonly reals: number[] = [];
  private readonly sizes: Sizes;

  constructor(sizes: Sizes) {
    this.sizes = sizes;
  }

  /** Defines functions that do the blocks, and gives their names in calling order. */
  split(blocks: readonly string[], parameters: string): string[] {
    const bodies: string[] = [];
    const statements = gather(blocks).flatMap((run) =>
      run.length < this.sizes.loop ? run.map(({ text }) => text) : this.roll(run),
    );
    for (const statement of statements) {
      const last = bodies.length - 1;
      if (last >= 0 && bodies[last].length + statement.length <= this.sizes.part)
        bodies[last] += `\n${statement}`;
      else bodies.push(statement);
    }
    return bodies.map((body) => {
      const name = `part${this.functions.length}`;
      this.functions.push(`const ${name} = (${parameters}) => {\n${this.inMemory(body)}\n};`);
      return name;
    });
  }

  inMemory(code: string): string {
    return code.replace(LASTING, (name) => `memory[${this.placeOf(name)}]`);
  }

  private placeOf(name: string): number {
    const place = this.places.get(name) ?? this.places.size;
    this.places.set(name, place);
    return place;
  }

  /** One loop for all the instances. What they share stays in the code. */
  private roll(run: readonly Instance[]): string {
    const columns = { wholes: [] as number[][], reals: [] as number[][] };
    const loads: string[] = [];
    const fillers = run[0].operands.map((first, hole) => {
      if (run.every(({ operands }) => operands[hole] === first)) return first;
      const isVariable = first.startsWith("$");
      const column = run.map(({ operands }) =>
        isVariable ? this.placeOf(operands[hole]) : Number(operands[hole]),
      );
      const table = column.every((value) => value === (value | 0)) ? "wholes" : "reals";
      const cell = `${table}[${table}At + ${columns[table].push(column) - 1}]`;
      if (!isVariable) return cell;
      loads.push(`const place${hole} = ${cell};`);
      return `memory[place${hole}]`;
    });
    const [wholesAt, realsAt] = [this.wholes.length, this.reals.length];
    for (let row = 0; row < run.length; row++) {
      for (const column of columns.wholes) this.wholes.push(column[row]);
      for (const column of columns.reals) this.reals.push(column[row]);
    }
    return `for (let row = 0; row < ${run.length}; row++) {
const wholesAt = ${wholesAt} + row * ${columns.wholes.length}, realsAt = ${realsAt} + row * ${columns.reals.length};
${loads.join("\n")}
${run[0].shape.replace(/[#§](\d+)/g, (_, hole) => fillers[hole])}
}`;
  }
}

function instanceOf(text: string): Instance {
  const operands: string[] = [];
  const renamed = new Map<string, string>();
  const shape = text.replace(TOKEN, (token, variable, own) => {
    if (!variable && !own) return `#${operands.push(token) - 1}`;
    const name = renamed.get(token) ?? (own ? `x${renamed.size}` : `§${operands.push(token) - 1}`);
    renamed.set(token, name);
    return name;
  });
  return { text, shape, operands };
}

/** Moves each block up to the last run of its shape, if it passes nothing that it depends on. */
function gather(blocks: readonly string[]): Instance[][] {
  const runs: Instance[][] = [];
  const lastOfShape = new Map<string, number>();
  const lastWrite = new Map<string, number>();
  const lastUse = new Map<string, number>();
  for (const instance of blocks.map(instanceOf)) {
    const used = instance.operands.filter((operand) => operand.startsWith("$"));
    const written = [...new Set(instance.text.match(ASSIGNED))];
    let earliest = 0;
    for (const name of used) earliest = Math.max(earliest, lastWrite.get(name) ?? 0);
    for (const name of written) earliest = Math.max(earliest, lastUse.get(name) ?? 0);

    const candidate = lastOfShape.get(instance.shape) ?? -1;
    const at = candidate >= earliest ? candidate : runs.push([]) - 1;
    runs[at].push(instance);
    lastOfShape.set(instance.shape, at);
    for (const name of written) lastWrite.set(name, at);
    for (const name of [...used, ...written])
      lastUse.set(name, Math.max(at, lastUse.get(name) ?? 0));
  }
  return runs;
}
