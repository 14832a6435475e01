export const LIMITS = {
  includes: 1000,
  /** Values in all of a game's files, counting each use of a YAML alias in full. */
  values: 2_000_000,
  /** Errors, and also warnings, reported by one load. */
  findings: 1000,
  expressionLength: 512,
  expressionDepth: 32,
  effectDepth: 32,
  effectsPerTurn: 10_000,
  transitionsPerTurn: 32,
  daysPerTurn: 10_000,
  count: 1_000_000_000,
  /** Characters in an action's text, in the Writer's prose and in the Checker's reply. */
  text: 200_000,
  checkerEntries: 500,
  exploreRuns: 10_000_000,
  exploreTurns: 10_000,
} as const;
