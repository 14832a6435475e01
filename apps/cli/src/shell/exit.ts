export const EXIT = {
  checkFailed: 1,
  badInput: 2,
  /** A server, the disk, or a fault in Tickwork itself. */
  environment: 3,
  interrupted: 130,
} as const;

export class Interrupted extends Error {}

/** Marks the command as a check that ran and failed. It still prints its result. */
export function failCheck(): void {
  process.exitCode = EXIT.checkFailed;
}
