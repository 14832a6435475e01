// Where the C# class keeps each slot and array of the program, and what it calls them.
import type { Lowering } from "../lowering/lowering.ts";
import { type Fault, isConstant, type Operation } from "../program/program.ts";
import { type Place, placeOfArray } from "../program/slice.ts";
import type { Program } from "../runtime/program.ts";
import { braced, Identifiers, numberLiteral, textLiteral } from "./words.ts";

const placeOf = ({ op, ref }: Operation): Place => (op === "slot" ? ref : placeOfArray(ref));

export class Places {
  /** The constants of the class `At`, which say where things lie in the array `state`. */
  readonly constants: string[] = [];
  /** The length of `state`. The Pools' members come first. */
  size = 0;
  readonly parameters: readonly string[];
  private readonly program: Program;
  private readonly names = new Identifiers("At");
  private readonly inState = new Map<Place, string>();
  /** For fields that hold something with a name in the model. */
  private readonly titles = new Map<Place, string>();
  private readonly faults = new Map<string, string>();
  private readonly fields = new Map<string, string>();
  private readonly lists = new Map<string, string>();

  constructor(program: Program, model: Lowering) {
    const { pools, counts, traits, queues, parameters } = program;
    this.program = program;
    const [step, ended] = [this.names.of("StepsTaken"), this.names.of("HasEnded")];
    for (const { id, place, members } of pools) this.keep(place, this.names.of(id), members.length);
    this.keep(program.step, step);
    this.keep(program.ended, ended);
    const keep = (place: Operation, id: string, length?: number): void =>
      this.keep(place, this.names.of(id), length);
    for (const [id, place] of counts)
      if (place.op === "slot") keep(place, id.replace("#", " draws "));
      else if (place.args[0] === 0) keep(place, id.split("[")[0], program.arrays[place.ref].length);
    for (const { id, place, given } of traits) {
      keep(place, id);
      keep(given, `saved ${id}`);
    }
    for (const { id, send, due } of queues) {
      keep(send, `sent ${id}`);
      keep(due, `due ${id}`);
    }
    this.entitle(model);
    const names = new Identifiers();
    this.parameters = parameters.map(([id]) => names.of(id));
  }

  private entitle({ pools, names }: Lowering): void {
    const titles = new Identifiers();
    for (const store of pools) {
      const [name, capacity] = [titles.of(store.id), store.capacity(0)];
      this.titles.set(placeOf(store.initial(0) as Operation), `startOf${name}`);
      if (!isConstant(capacity)) this.titles.set(placeOf(capacity), `capacityOf${name}`);
    }
    for (const [id, binding] of names)
      if (binding.kind === "table")
        for (const column of binding.store.table.columns.keys()) {
          const { array } = binding.store.column(column);
          this.titles.set(placeOfArray(array), `cellsOf${titles.of(`${id} ${column}`)}`);
        }
  }

  private keep(place: Operation, name: string, length = 1): void {
    this.inState.set(placeOf(place), `At.${name}`);
    this.constants.push(`public const int ${name} = ${this.size};`);
    this.size += length;
  }

  isInState(slot: number): boolean {
    return this.inState.has(slot);
  }

  /** The index in `state` of a place that lies there. */
  indexOf(place: Operation): string {
    const [offset = 0] = place.args;
    return `${this.inState.get(placeOf(place))}${offset === 0 ? "" : ` + ${offset}`}`;
  }

  /** A slot that is no local variable. */
  slot(slot: number): string {
    if (slot === this.program.element.ref) return "element";
    const index = this.inState.get(slot);
    if (index) return `state[${index}]`;
    const name = this.titles.get(slot) ?? `shared${slot}`;
    return this.field(name, () => `double ${name};`);
  }

  /** `index` is C# for a whole number. */
  cell({ ref, args: [at] }: Pick<Operation, "ref" | "args">, index: string): string {
    const first = this.inState.get(placeOfArray(ref));
    if (first) return `state[${first}${index === "0" ? "" : ` + ${index}`}]`;
    const { parameters, arrays } = this.program;
    if (ref === parameters[0]?.[1].ref && isConstant(at)) {
      const position = parameters.findIndex(([, { args }]) => args[0] === at);
      return `parameters[(int)Parameter.${this.parameters[position]}]`;
    }
    const { length, values } = arrays[ref];
    const name = this.titles.get(placeOfArray(ref)) ?? `${values ? "table" : "array"}${ref}`;
    const declare = (): string =>
      values
        ? `static readonly double[] ${name} = ${braced(values.map(numberLiteral))};`
        : `readonly double[] ${name} = new double[${length}];`;
    return `${this.field(name, declare)}[${index}]`;
  }

  /** The name of an array of these texts. */
  list(items: readonly (string | number)[]): string {
    const text = braced(items.map((item) => textLiteral(String(item))));
    const name = this.lists.get(text) ?? `names${this.lists.size}`;
    this.lists.set(text, name);
    return this.field(name, () => `static readonly string[] ${name} = ${text};`);
  }

  /** The name of a method that makes a fault's exception, so that its words stay out of the rules. */
  fault({ code, wording }: Fault, arity: number): string {
    const parts = wording.map((part) =>
      typeof part === "string"
        ? textLiteral(part)
        : `Show(x${part.arg}${part.names ? `, ${this.list(part.names)}` : ""})`,
    );
    const parameters = Array.from({ length: arity }, (_, at) => `double x${at}`).join(", ");
    const rest = `(${parameters}) { return Fail(${textLiteral(code)}, ${parts.join(" + ")}); }`;
    const name = this.faults.get(rest) ?? `fault${new Identifiers().of(code)}${this.faults.size}`;
    this.faults.set(rest, name);
    return this.field(name, () => `ProblemException ${name}${rest}`);
  }

  private field(name: string, declare: () => string): string {
    if (!this.fields.has(name)) this.fields.set(name, declare());
    return name;
  }

  /** Of all that has been asked for so far. */
  get declarations(): string[] {
    return [...this.fields.values()];
  }
}
