import { compareIds } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { type Failure, fail } from "../result.ts";

export interface RootRecord {
  readonly root: number;
  /** Pairs of a part and an output port. The part may be gone. */
  readonly sent: readonly (readonly [string, string])[];
}

/**
 * One signal and the outputs that have sent it. Only queued pulses and transmissions hold a root,
 * so it is forgotten with the last of them.
 */
export class Root {
  readonly id: number;
  // Most roots are never forwarded, and so need no set.
  private first: string | undefined;
  private others: Set<string> | undefined;

  constructor(id: number) {
    this.id = id;
  }

  has(terminalKey: string): boolean {
    return this.first === terminalKey || this.others?.has(terminalKey) === true;
  }

  add(terminalKey: string): void {
    if (this.first === undefined) this.first = terminalKey;
    else if (this.others === undefined) this.others = new Set<string>().add(terminalKey);
    else this.others.add(terminalKey);
  }

  /** Why this output may not forward the signal as hop number `hops`. */
  refusal(terminalKey: string, hops: number, hopLimit: number): Failure | undefined {
    if (this.has(terminalKey)) return fail("pulse_loop_suppressed");
    if (hops > hopLimit) return fail("hop_limit_exceeded");
    const isSpent = 1 + (this.others?.size ?? 0) >= LIMITS.rootBudget;
    return isSpent ? fail("root_budget_exhausted") : undefined;
  }

  record(): RootRecord {
    const keys = this.first === undefined ? [] : [this.first, ...(this.others ?? [])];
    const sent = keys.map((key): [string, string] => JSON.parse(key));
    return {
      root: this.id,
      sent: sent.sort((a, b) => compareIds(a[0], b[0]) || compareIds(a[1], b[1])),
    };
  }
}

export interface Cause {
  readonly root: Root;
  readonly hops: number;
}
