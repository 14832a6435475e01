import { didYouMean } from "@tickwork/documents";

/** Each hint compares a name with every other, so thousands of slips would take minutes. */
const HINTS_MAX = 50;

/** Gives " Did you mean …?" for the first few mistyped names of one model. */
export class Hints {
  private left = HINTS_MAX;

  about(name: string, candidates: () => Iterable<string>): string {
    return this.left-- > 0 ? didYouMean(name, candidates()) : "";
  }
}
