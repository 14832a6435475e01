import { sha256 } from "@tickwork/determinism";
import type { QvmHeader, QvmImage } from "./image.ts";
import { constantsBefore, functionsOf, type Span } from "./listing.ts";

export interface QvmInfo {
  readonly sha256: string;
  readonly fileBytes: number;
  readonly header: QvmHeader;
  readonly memoryBytes: number;
  readonly functions: readonly (Span & { readonly frameBytes: number })[];
  /** Host calls by a constant target, and how many places make each. */
  readonly hostCalls: readonly { readonly target: number; readonly sites: number }[];
}

export function describeQvm(image: QvmImage): QvmInfo {
  return {
    sha256: sha256(image.file),
    fileBytes: image.file.length,
    header: image.header,
    memoryBytes: image.memoryBytes,
    functions: functionsOf(image).map((span) => ({
      ...span,
      frameBytes: image.operands[span.first],
    })),
    hostCalls: constantsBefore(image, "CALL")
      .filter(({ value }) => value < 0)
      .map(({ value, count }) => ({ target: value, sites: count }))
      .sort((a, b) => b.target - a.target),
  };
}
