export type FaultCode =
  | "undefined-instruction"
  | "division-by-zero"
  | "division-overflow"
  | "operand-stack-overflow"
  | "operand-stack-underflow"
  | "unbalanced-result"
  | "program-stack-overflow"
  | "program-stack-underflow"
  | "program-stack-misaligned"
  | "block-out-of-range"
  | "jump-out-of-range"
  | "call-out-of-range"
  | "return-out-of-range"
  | "unhandled-host-call"
  | "budget-exhausted"
  | "copy-limit"
  | "output-limit";

export interface Fault {
  readonly code: FaultCode;
  /** The index of the instruction at fault. For a spent budget, of the one that would run next. */
  readonly instruction: number;
  readonly message: string;
}

/** Carries a fault out of the interpreter or a host call. `Qvm.call` makes it a result. */
export class Trap extends Error {
  readonly code: FaultCode;

  constructor(code: FaultCode, message: string) {
    super(message);
    this.code = code;
  }
}
