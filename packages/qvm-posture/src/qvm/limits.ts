export const QVM_LIMITS = {
  /** A `.qvm` file, or its entry in a `.pk3` once unpacked. */
  fileBytes: 32 * 2 ** 20,
  /** The default of `memoryBytes`, which can be raised to `memoryBytesMax`. */
  memoryBytes: 256 * 2 ** 20,
  memoryBytesMax: 2 ** 30,
  /** The default number of instructions in one call. */
  budget: 1_000_000_000,
  /** The default for what one call may copy or fill: one instruction can move all of memory. */
  copyBytes: 8 * 2 ** 30,
  outputBytes: 16 * 2 ** 20,
  operandWords: 256,
  stackBytes: 65_536,
  arguments: 13,
} as const;
