import { TYPE } from "./encoding.ts";
import type { Operand, Operands } from "./operands.ts";
import type { Shape } from "./shapes.ts";

/** A place that holds a value: in locals, or in memory. */
export interface Storage extends Operand {
  /** Writes the code that stores an operand, after changing it to this shape. */
  assign(value: Operand): void;
  release(): void;
}

export function inLocals(operands: Operands, shape: Shape, given?: readonly number[]): Storage {
  const { code } = operands;
  const { kind, varying } = shape;
  const type = varying ? TYPE.v128 : kind === "real" ? TYPE.f64 : TYPE.i32;
  const locals = given ?? Array.from({ length: operands.parts(shape) }, () => code.local(type));
  return {
    kind,
    varying,
    push: (part) => void code.op("local.get", locals[part]),
    assign(value) {
      const fitted = operands.as(value, kind, varying);
      // All parts are worked out before any is stored, since the value may read this place.
      for (const part of locals.keys()) fitted.push(part);
      for (const local of locals.toReversed()) code.op("local.set", local);
    },
    release() {
      for (const local of locals) code.release(local);
    },
  };
}

/** At `address` plus `offset`, which is in bytes and the same in all lanes. */
export function inMemory(
  operands: Operands,
  shape: Shape,
  address: number,
  offset: Operand = operands.constant(0),
): Storage {
  const { code } = operands;
  const { kind, varying } = shape;
  const type = varying ? "v128" : kind === "real" ? "f64" : "i32";
  return {
    kind,
    varying,
    push(part) {
      offset.push(0);
      code.access(`${type}.load`, address + 16 * part);
    },
    assign(value) {
      const fitted = operands.as(value, kind, varying);
      for (let part = 0; part < operands.parts(shape); part++) {
        offset.push(0);
        fitted.push(part);
        code.access(`${type}.store`, address + 16 * part);
      }
    },
    release() {},
  };
}

/** Values that are kept in locals while one statement is written. */
export class Scratch {
  private readonly operands: Operands;
  private readonly held: Storage[] = [];

  constructor(operands: Operands) {
    this.operands = operands;
  }

  /** Works the operand out now, so that using it twice does not write its code twice. */
  keep(value: Operand): Storage {
    const storage = inLocals(this.operands, value);
    storage.assign(value);
    this.held.push(storage);
    return storage;
  }

  release(): void {
    for (const each of this.held.splice(0)) each.release();
  }
}
