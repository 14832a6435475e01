// WebAssembly's binary format: as much of it as the compiler writes.

export const TYPE = { i32: 0x7f, i64: 0x7e, f64: 0x7c, v128: 0x7b } as const;
export type ValueType = (typeof TYPE)[keyof typeof TYPE];

const SIMD = 0xfd00;

/** A number from 0xfc00 up is a prefix byte and an opcode. */
// biome-ignore format: a table reads better in rows
export const OP = {
  unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, else: 0x05, end: 0x0b, br: 0x0c,
  br_if: 0x0d, br_table: 0x0e, call: 0x10, select: 0x1b,
  "local.get": 0x20, "local.set": 0x21, "local.tee": 0x22,
  "i32.load": 0x28, "f64.load": 0x2b, "i32.load8_u": 0x2d,
  "i32.store": 0x36, "f64.store": 0x39, "i32.store8": 0x3a,
  "i32.const": 0x41, "i64.const": 0x42, "f64.const": 0x44,
  "i32.eqz": 0x45, "i32.eq": 0x46, "i32.ne": 0x47, "i32.lt_s": 0x48, "i32.le_s": 0x4c,
  "i64.lt_u": 0x54, "f64.eq": 0x61, "f64.ne": 0x62, "f64.lt": 0x63, "f64.le": 0x65,
  "i32.add": 0x6a, "i32.sub": 0x6b, "i32.mul": 0x6c, "i32.div_u": 0x6e, "i32.rem_u": 0x70,
  "i32.and": 0x71, "i32.or": 0x72, "i32.xor": 0x73, "i32.shl": 0x74, "i32.shr_u": 0x76,
  "i64.div_u": 0x80, "i64.rem_u": 0x82, "i64.or": 0x84, "i64.shl": 0x86, "i64.shr_u": 0x88,
  "f64.abs": 0x99, "f64.floor": 0x9c, "f64.sqrt": 0x9f,
  "f64.add": 0xa0, "f64.sub": 0xa1, "f64.mul": 0xa2, "f64.div": 0xa3,
  "i32.wrap_i64": 0xa7, "i64.extend_i32_u": 0xad, "f64.convert_i32_s": 0xb7,
  "i64.reinterpret_f64": 0xbd, "f64.reinterpret_i64": 0xbf,
  "i32.trunc_sat_f64_s": 0xfc02, "i64.trunc_sat_f64_s": 0xfc06,
  "v128.load": SIMD, "v128.const": SIMD + 12, "v128.store": SIMD + 11, "i8x16.shuffle": SIMD + 13,
  "i32x4.splat": SIMD + 17, "f64x2.splat": SIMD + 20,
  "f64x2.extract_lane": SIMD + 33,
  "i32x4.eq": SIMD + 55, "i32x4.ne": SIMD + 56, "i32x4.lt_s": SIMD + 57, "i32x4.le_s": SIMD + 61,
  "f64x2.eq": SIMD + 71, "f64x2.ne": SIMD + 72, "f64x2.lt": SIMD + 73, "f64x2.le": SIMD + 75,
  "v128.not": SIMD + 77, "v128.and": SIMD + 78, "v128.andnot": SIMD + 79, "v128.or": SIMD + 80,
  "v128.xor": SIMD + 81, "v128.bitselect": SIMD + 82, "v128.any_true": SIMD + 83,
  "v128.load32_lane": SIMD + 86, "v128.load64_lane": SIMD + 87,
  "v128.load32_zero": SIMD + 92, "v128.load64_zero": SIMD + 93,
  "f64x2.floor": SIMD + 117, "i16x8.narrow_i32x4_s": SIMD + 133,
  "i32x4.neg": SIMD + 161, "i32x4.shl": SIMD + 171, "i32x4.shr_u": SIMD + 173,
  "i32x4.add": SIMD + 174, "i32x4.sub": SIMD + 177, "i32x4.mul": SIMD + 181,
  "i32x4.min_s": SIMD + 182, "i32x4.min_u": SIMD + 183, "i32x4.max_s": SIMD + 184,
  "i64x2.shr_u": SIMD + 205, "f64x2.abs": SIMD + 236, "f64x2.sqrt": SIMD + 239,
  "f64x2.add": SIMD + 240, "f64x2.sub": SIMD + 241, "f64x2.mul": SIMD + 242, "f64x2.div": SIMD + 243,
  "f64x2.pmin": SIMD + 246, "f64x2.pmax": SIMD + 247, "f64x2.convert_low_i32x4_s": SIMD + 254,
} as const;

export type Opcode = keyof typeof OP;

function unsigned(value: number, bytes: number[] = []): number[] {
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes.push((rest & 127) | 128);
  bytes.push(rest);
  return bytes;
}

const double = new DataView(new ArrayBuffer(8));

/** One function's body. */
export class Code {
  readonly bytes: number[] = [];
  /** Code that runs before `bytes`, though it is written later. */
  readonly prologue: number[] = [];
  readonly parameters: readonly ValueType[];
  readonly locals: ValueType[] = [];
  private readonly spare = new Map<ValueType, number[]>();

  constructor(parameters: readonly ValueType[]) {
    this.parameters = parameters;
  }

  /** A local that nothing else uses until it is released. */
  local(type: ValueType): number {
    return this.spare.get(type)?.pop() ?? this.parameters.length + this.locals.push(type) - 1;
  }

  /** A new local that the prologue sets to what `write` leaves on the stack. */
  hoist(type: ValueType, write: () => void): number {
    const local = this.parameters.length + this.locals.push(type) - 1;
    const start = this.bytes.length;
    write();
    this.op("local.set", local);
    this.prologue.push(...this.bytes.splice(start));
    return local;
  }

  release(local: number): void {
    const type = this.locals[local - this.parameters.length];
    this.spare.get(type)?.push(local) ?? this.spare.set(type, [local]);
  }

  op(name: Opcode, ...immediates: number[]): this {
    const code = OP[name];
    if (code > 255) this.bytes.push(code >> 8);
    if (code > 255) unsigned(code & 255, this.bytes);
    else this.bytes.push(code);
    for (const each of immediates) unsigned(each, this.bytes);
    return this;
  }

  /** Opens a `block`, `loop` or `if` that leaves nothing on the stack. */
  open(name: "block" | "loop" | "if"): this {
    return this.op(name, 0x40);
  }

  /** A load or store, at the address on the stack plus `offset`. */
  access(name: Opcode, offset: number, ...lane: number[]): this {
    return this.op(name, 0, offset, ...lane);
  }

  table(depths: readonly number[]): this {
    this.op("br_table", depths.length - 1);
    for (const depth of depths) unsigned(depth, this.bytes);
    return this;
  }

  i32(value: number): this {
    return this.op("i32.const").signed(BigInt(value | 0));
  }

  i64(value: bigint): this {
    return this.op("i64.const").signed(value);
  }

  f64(value: number): this {
    this.op("f64.const");
    double.setFloat64(0, value, true);
    for (let i = 0; i < 8; i++) this.bytes.push(double.getUint8(i));
    return this;
  }

  /** Picks four 32-bit words from two vectors, whose words are numbered 0 to 7. */
  shuffle(...words: number[]): this {
    return this.op(
      "i8x16.shuffle",
      ...words.flatMap((word) => [0, 1, 2, 3].map((i) => 4 * word + i)),
    );
  }

  private signed(value: bigint): this {
    let rest = value;
    for (; rest < -64n || rest > 63n; rest >>= 7n) this.bytes.push(Number(rest & 127n) | 128);
    this.bytes.push(Number(rest & 127n));
    return this;
  }
}

type Bytes = readonly number[];

const sized = (parts: readonly Bytes[]): Bytes[] => [
  unsigned(parts.reduce((size, { length }) => size + length, 0)),
  ...parts,
];

function section(id: number, entries: readonly (readonly Bytes[])[]): Bytes[] {
  return [[id], ...sized([unsigned(entries.length), ...entries.flat()])];
}

/** A module that exports its first function as `r`, and its memory as `m`. No function has a result. */
export function encodeModule(functions: readonly Code[], memoryBytes: number): Uint8Array {
  const parts = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(
      1,
      functions.map(({ parameters }) => [[0x60, parameters.length, ...parameters, 0]]),
    ),
    ...section(
      3,
      functions.map((_, index) => [unsigned(index)]),
    ),
    ...section(5, [[[0], unsigned(Math.ceil(memoryBytes / 65_536))]]),
    ...section(7, [[[1, 0x72, 0, 0]], [[1, 0x6d, 2, 0]]]),
    ...section(
      10,
      functions.map(({ locals, prologue, bytes }) =>
        sized([
          unsigned(locals.length),
          locals.flatMap((type) => [1, type]),
          prologue,
          bytes,
          [OP.end],
        ]),
      ),
    ),
  ];
  const module = new Uint8Array(parts.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const part of parts) {
    module.set(part, at);
    at += part.length;
  }
  return module;
}
