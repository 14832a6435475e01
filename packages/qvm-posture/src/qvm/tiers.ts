import { compileRegion, type Region } from "./compiler.ts";
import type { Core } from "./core.ts";
import type { QvmImage } from "./image.ts";
import { interpret, type Stop } from "./interpreter.ts";

/** 512 instructions: V8 does not optimise a function that is much larger than they make. */
const REGION_BITS = 9;
const COLD_STEPS = 256;
/** Bounds the memory of generated code. All of Quake III's game module is 294 regions. */
const COMPILES_MAX = 1024;

/** Interprets code until a region of it is hot, and then runs that region as JavaScript. */
export class Tiers {
  private readonly image: QvmImage;
  private readonly core: Core;
  private readonly regions: (Region | null)[];
  /** For each region, the instructions interpreted in it, and the count at which to compile it. */
  private readonly heat: Float64Array;
  private readonly due: Float64Array;
  private compiles = 0;

  constructor(image: QvmImage, core: Core, compileAfter = 100_000) {
    const count = (image.opcodes.length >> REGION_BITS) + 1;
    this.image = image;
    this.core = core;
    this.regions = new Array(count).fill(null);
    this.heat = new Float64Array(count);
    this.due = new Float64Array(count).fill(compileAfter);
  }

  /** Runs until the fuel is spent or an instruction needs `Qvm`. */
  advance(): Stop {
    const { core, regions, heat, due } = this;
    while (core.fuel > 0) {
      const { fuel } = core;
      const index = core.pc >> REGION_BITS;
      const region = regions[index];
      region?.();
      if (core.fuel < fuel) continue;
      // Compiled code leaves all that is rare to the interpreter, faults included.
      const stop = interpret(core, region ? 1 : COLD_STEPS);
      heat[index] += fuel - core.fuel;
      if (heat[index] >= due[index] && this.compiles++ < COMPILES_MAX) this.compile(index);
      if (stop !== "paused") return stop;
    }
    return "paused";
  }

  /** Only code that has run is compiled, so a region that stays hot in the interpreter is redone. */
  private compile(index: number): void {
    const first = index << REGION_BITS;
    const last = Math.min(first + (1 << REGION_BITS), this.image.opcodes.length) - 1;
    this.due[index] = 2 * this.heat[index];
    try {
      this.regions[index] = compileRegion(this.image, this.core, { first, last });
    } catch (error) {
      // A content security policy can forbid `new Function`.
      if (!(error instanceof EvalError)) throw error;
      this.due.fill(Number.POSITIVE_INFINITY);
    }
  }
}
