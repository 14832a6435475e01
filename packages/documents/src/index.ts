export { type Checked, type CheckOptions, check, validate } from "./check.ts";
export {
  DOCUMENT_LIMITS,
  type Document,
  type ParseOptions,
  parseDocument,
  readDocument,
  writeYaml,
} from "./document.ts";
export { count, number, percent } from "./numerals.ts";
export {
  formatPath,
  formatProblem,
  type Path,
  type Problem,
  type ProblemCode,
  ProblemError,
  quote,
} from "./problem.ts";
export type { Result } from "./result.ts";
export { readSeed } from "./seed.ts";
export { type DecimalMark, isNumberCell, numberReader } from "./sheet/numbers.ts";
export { separatorOf } from "./sheet/separator.ts";
export {
  type Cell,
  cellAt,
  foldName,
  type Row,
  SHEET_LIMITS,
  type Sheet,
  splitSheetName,
} from "./sheet/sheet.ts";
export { type Table, tableOf } from "./sheet/table.ts";
export { didYouMean, nearest } from "./suggest.ts";
