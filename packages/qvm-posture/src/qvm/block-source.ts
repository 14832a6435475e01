// Writes one straight run of instructions as JavaScript, with its operands held in variables.
import type { QvmImage } from "./image.ts";
import { QVM_LIMITS } from "./limits.ts";
import type { Span } from "./listing.ts";
import { isBranch, OPCODES, type OpcodeName } from "./opcodes.ts";

/** Expressions for an operand as an int32 and as a binary32. */
interface Value {
  readonly word: string;
  readonly float: string;
}

type Formulas = Partial<Record<OpcodeName, string>>;

// In a formula, a and b are the operands as words, and x and y the same as floats.
// biome-ignore format: a table
const WORDS: Formulas = {
  PUSH: "0", SEX8: "b << 24 >> 24", SEX16: "b << 16 >> 16", NEGI: "0 - b", BCOM: "~b",
  ADD: "a + b", SUB: "a - b", MULI: "Math.imul(a, b)", MULU: "Math.imul(a, b)",
  DIVI: "a / b", DIVU: "(a >>> 0) / (b >>> 0)", MODI: "a % b", MODU: "(a >>> 0) % (b >>> 0)",
  BAND: "a & b", BOR: "a | b", BXOR: "a ^ b", LSH: "a << b", RSHI: "a >> b", RSHU: "a >>> b",
  NEGF: "b ^ 0x80000000", CVFI: "Math.abs(y) < 0x80000000 ? y : 0x80000000",
};
const FLOATS: Formulas = { ADDF: "x + y", SUBF: "x - y", DIVF: "x / y", MULF: "x * y", CVIF: "b" };
// biome-ignore format: a table
const BRANCHES: Formulas = {
  EQ: "a === b", NE: "a !== b", LTI: "a < b", LEI: "a <= b", GTI: "a > b", GEI: "a >= b",
  LTU: "a >>> 0 < b >>> 0", LEU: "a >>> 0 <= b >>> 0", GTU: "a >>> 0 > b >>> 0", GEU: "a >>> 0 >= b >>> 0",
  EQF: "x === y", NEF: "x !== y", LTF: "x < y", LEF: "x <= y", GTF: "x > y", GEF: "x >= y",
};
const LOADS: Formulas = { LOAD1: "getUint8", LOAD2: "getUint16", LOAD4: "getInt32" };

/** A `case` that is charged for and checked once, at its start, and falls through to the next. */
export function blockSource(image: QvmImage, stackFloor: number, block: Span): string {
  const writer = new BlockWriter(image, stackFloor, block);
  for (let at = block.first; at <= block.last; at++) writer.write(at);
  return writer.finish();
}

class BlockWriter {
  private readonly image: QvmImage;
  private readonly stackFloor: number;
  private readonly block: Span;
  private readonly mask: number;
  private readonly lines: string[] = [];
  /** The operands above those that are still in `stack`. */
  private readonly values: Value[] = [];
  /** How many of the operands that the block found in `stack` it has taken. */
  private taken = 0;
  private highest = 0;
  private next: string;

  constructor(image: QvmImage, stackFloor: number, block: Span) {
    this.image = image;
    this.stackFloor = stackFloor;
    this.block = block;
    this.mask = image.memoryBytes - 1;
    this.next = `pc = ${block.last + 1};`;
  }

  finish(): string {
    const length = this.block.last - this.block.first + 1;
    const deepest = QVM_LIMITS.operandWords - this.highest;
    return [
      `if (fuel < ${length} || depth < ${this.taken} || depth > ${deepest}) break run;`,
      `fuel = (fuel - ${length}) | 0;`,
      ...this.lines,
      `${this.spill()} ${this.next} if (pc !== ${this.block.last + 1}) continue;`,
    ].join("\n");
  }

  write(at: number): void {
    const opcode = this.image.opcodes[at];
    const operand = this.image.operands[at];
    const count = this.image.opcodes.length;
    const { name, pops } = OPCODES[opcode];
    // Puts everything as it was before this instruction, for the interpreter to run it.
    const refund = this.block.last - at + 1;
    const handBack = `{ ${this.spill()} fuel = (fuel + ${refund}) | 0; pc = ${at}; break run; }`;
    const handBackIf = (condition: string): number =>
      this.lines.push(`if (${condition}) ${handBack}`);
    const b = pops > 0 ? this.pop() : ZERO;
    const a = pops > 1 ? this.pop() : ZERO;
    const parts: Record<string, string> = { a: a.word, b: b.word, x: a.float, y: b.float };
    const fill = (formula = ""): string => formula.replace(/\b[abxy]\b/g, (part) => parts[part]);

    if (name === "DIVI" || name === "MODI")
      handBackIf(fill("b === 0 || (b === -1 && a === -0x80000000)"));
    if (name === "DIVU" || name === "MODU") handBackIf(fill("b === 0"));
    if (name in WORDS) this.values.push(wordValue(this.int(fill(WORDS[name]))));
    if (name in LOADS)
      this.values.push(wordValue(this.int(`view.${LOADS[name]}(${b.word} & ${this.mask}, true)`)));
    if (name in FLOATS) {
      const float = this.variable(`Math.fround(${fill(FLOATS[name])})`);
      this.values.push({ word: `toWord(${float})`, float });
    }
    if (isBranch(opcode)) this.next = `pc = ${fill(BRANCHES[name])} ? ${operand} : ${at + 1};`;
    switch (name) {
      case "UNDEF":
      case "BLOCK_COPY":
        handBackIf("true");
        break;
      case "ENTER":
      case "LEAVE": {
        const sp = this.int(`sp ${name === "ENTER" ? "-" : "+"} (${operand})`);
        handBackIf(`(${sp} & 3) !== 0 || ${sp} < ${this.stackFloor} || ${sp} > ${this.mask}`);
        if (name === "LEAVE") {
          const target = this.int(`view.getInt32(${sp}, true)`);
          handBackIf(`${target} >>> 0 >= ${count}`);
          this.next = `pc = ${target};`;
        }
        this.lines.push(`sp = ${sp};`);
        break;
      }
      case "CALL":
        handBackIf(fill(`b >>> 0 >= ${count} || intercepted[b] === 1`));
        this.store("sp", 4, String(at + 1));
        this.next = `pc = ${b.word};`;
        break;
      case "JUMP":
        handBackIf(fill(`b >>> 0 >= ${count}`));
        this.next = `pc = ${b.word};`;
        break;
      case "CONST":
        this.values.push(wordValue(`(${operand})`));
        break;
      case "LOCAL":
        this.values.push(wordValue(this.int(`sp + (${operand})`)));
        break;
      case "STORE1":
      case "STORE2":
      case "STORE4":
        this.store(a.word, Number(name.at(-1)), b.word);
        break;
      case "ARG":
        this.store(`(sp + ${operand})`, 4, b.word);
        break;
    }
    this.highest = Math.max(this.highest, this.values.length - this.taken);
  }

  private pop(): Value {
    return this.values.pop() ?? wordValue(this.int(`stack[depth - ${this.taken++}]`));
  }

  /** Statements that move the operands from variables to `stack`. */
  private spill(): string {
    const stores = this.values.map(
      ({ word }, i) => `stack[depth + (${i + 1 - this.taken})] = ${word};`,
    );
    return `${stores.join(" ")} depth = (depth + (${this.values.length - this.taken})) | 0;`;
  }

  private store(address: string, bytes: number, word: string): void {
    const at = this.int(`${address} & ${this.mask}`);
    this.lines.push(
      `if ((marks[${at} >> 2] & marks[(${at} + ${bytes - 1}) >> 2]) === 0) memory.touch(${at}, ${bytes});`,
      `view.setInt${8 * bytes}(${at}, ${word}, true);`,
    );
  }

  private int(expression: string): string {
    return this.variable(`(${expression}) | 0`);
  }

  private variable(expression: string): string {
    const name = `v${this.lines.length}`;
    this.lines.push(`const ${name} = ${expression};`);
    return name;
  }
}

function wordValue(word: string): Value {
  return { word, float: `toFloat(${word})` };
}

const ZERO = wordValue("0");
