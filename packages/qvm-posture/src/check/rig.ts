import { ProblemError } from "@tickwork/documents";
import { floatFromBits, floatToBits } from "../binary32.ts";
import type { Probe } from "../oracle/probes.ts";
import type { PostureOutcome, PostureRequest, PostureState, Vector } from "../oracle/state.ts";
import { Trap } from "../qvm/fault.ts";
import { HOST_CALLS, LIBRARY } from "../qvm/host.ts";
import type { QvmImage } from "../qvm/image.ts";
import { QVM_LIMITS } from "../qvm/limits.ts";
import { type HostFunction, Qvm } from "../qvm/machine.ts";
import { type Difference, OUTCOME_WORDS } from "./compare.ts";
import { FRAME, FRAME_BYTES, type Offsets, PS, PS_BYTES } from "./layout.ts";

export interface RigOptions {
  readonly helper: number;
  readonly animationHelper: number;
  readonly framePointer: number;
  readonly offsets: Offsets;
  readonly budget: number;
}

export interface Observation {
  readonly outcome: PostureOutcome;
  /** What an outcome cannot hold: other writes, and pointers that lead elsewhere. */
  readonly strays: readonly Difference[];
}

const TRACE_BYTES = 56;
const COPY_BYTES_MAX = 2 ** 20;
const REQUESTS_MAX = 64;

/** Runs a file's helper on one state after another, each from clean memory. */
export class HelperRig {
  readonly machine: Qvm;
  /** Where the helper had a trace written, from the base of its own stack frame. */
  traceLocal: number | null = null;
  private readonly options: RigOptions;
  private readonly frame: number;
  private readonly ps: number;
  private readonly outputs: ReadonlySet<number>;
  private requests: PostureRequest[] = [];
  private strays: Difference[] = [];
  private trace0 = 0;

  constructor(image: QvmImage, options: RigOptions) {
    this.options = options;
    this.frame = image.memoryBytes - QVM_LIMITS.stackBytes;
    this.ps = this.frame + FRAME_BYTES;
    const bounds = [0, 4, 8, 12, 16, 20].map((offset) => this.frame + FRAME.mins + offset);
    this.outputs = new Set([...bounds, ...OUTCOME_WORDS.map((name) => this.ps + PS[name])]);
    const host: Record<number, HostFunction> = {
      ...LIBRARY,
      [options.animationHelper]: (argument) =>
        this.record({ kind: "animation", animation: argument(0) }),
      [HOST_CALLS.trace]: (argument) => this.trace(argument),
      [HOST_CALLS.sqrt]: (argument, memory) => {
        this.record({ kind: "sqrt", argument: floatFromBits(argument(0)) });
        return LIBRARY[HOST_CALLS.sqrt](argument, memory);
      },
    };
    this.machine = new Qvm(image, { host, stackFloor: this.ps + PS_BYTES });
    // These two areas start as zeroes, whatever the file holds there.
    this.machine.memory.fill(this.frame, 0, FRAME_BYTES + PS_BYTES);
  }

  observe({ id, input }: Probe): Observation {
    const { helper, budget } = this.options;
    const { memory } = this.machine;
    this.requests = [];
    this.strays = [];
    this.supply(input);
    memory.commit();
    const { fault } = this.machine.call([], { entry: helper, budget, copyBytes: COPY_BYTES_MAX });
    if (fault !== null) {
      throw new ProblemError({
        code: "helper-fault",
        message: `The function at ${helper} stopped on probe ${id} with ${fault.code} at instruction ${fault.instruction}. ${fault.message} Are the two indices and the frame pointer right?`,
      });
    }
    const [flags, timer, resource, w92, eflags, height] = OUTCOME_WORDS.map((name) =>
      memory.readWord(this.ps + PS[name]),
    );
    const box = {
      mins: this.vector(this.frame + FRAME.mins),
      maxs: this.vector(this.frame + FRAME.maxs),
    };
    const outcome = {
      flags,
      timer,
      resource,
      w92,
      eflags,
      height,
      ...box,
      requests: this.requests,
    };
    const others = memory
      .written()
      .filter((address) => this.isOurs(address) && !this.outputs.has(address));
    const values = others.map((address) => memory.readWord(address));
    memory.undo();
    const writes = others.map((address, i) => ({
      field: this.nameOf(address),
      expected: `${memory.readWord(address)}, not written`,
      actual: values[i],
    }));
    return { outcome, strays: [...this.strays, ...writes] };
  }

  private supply(state: PostureState): void {
    const { frame, ps } = this;
    const { framePointer, offsets } = this.options;
    const { memory } = this.machine;
    memory.writeWord(framePointer, frame);
    memory.writeWord(frame + offsets.ps, ps);
    memory.writeWord(frame + FRAME.trace, HOST_CALLS.trace);
    memory.writeByte(frame + offsets.up, state.up);
    for (const name of ["mask", "level", "f240"] as const)
      memory.writeWord(frame + FRAME[name], state[name]);
    for (const [name, offset] of Object.entries(PS)) {
      if (name in state) memory.writeWord(ps + offset, state[name as keyof PostureState]);
    }
    for (const name of ["vx", "vy", "vz"] as const)
      memory.writeWord(ps + offsets[name], floatToBits(state[name]));
    this.trace0 = state.trace0;
  }

  private trace(argument: (index: number) => number): number {
    const { memory } = this.machine;
    const [result, start, mins, maxs, end, client, mask] = [0, 1, 2, 3, 4, 5, 6].map(argument);
    for (const [name, pointer] of [
      ["mins", mins],
      ["maxs", maxs],
    ] as const) {
      const [expected, actual] = [this.frame + FRAME[name], pointer].map((at) => this.nameOf(at));
      const field = `requests[${this.requests.length}].${name}`;
      if (expected !== actual) this.strays.push({ field, expected, actual });
    }
    this.record({
      kind: "trace",
      start: this.nameOf(start),
      end: this.nameOf(end),
      mins: this.vector(mins),
      maxs: this.vector(maxs),
      client,
      mask,
    });
    this.traceLocal = result - this.machine.stackPointer;
    memory.fill(result, 0, TRACE_BYTES);
    memory.writeWord(result, this.trace0);
    return 0;
  }

  private record(request: PostureRequest): number {
    if (this.requests.push(request) > REQUESTS_MAX)
      throw new Trap("output-limit", `It made over ${REQUESTS_MAX} requests.`);
    return 0;
  }

  private vector(address: number): Vector {
    const float = (offset: number): number =>
      floatFromBits(this.machine.memory.readWord(address + offset));
    return [float(0), float(4), float(8)];
  }

  private isOurs(address: number): boolean {
    return address >= this.frame && address < this.ps + PS_BYTES;
  }

  private nameOf(address: number): string {
    if (address === this.ps + PS.position) return "position";
    if (!this.isOurs(address)) return `address ${address}`;
    return address < this.ps ? `frame+${address - this.frame}` : `ps+${address - this.ps}`;
  }
}
