export { type Checked, type CheckOptions, check, validate } from "./check.ts";
export {
  DOCUMENT_LIMITS,
  type Document,
  type ParseOptions,
  parseDocument,
  readDocument,
  writeYaml,
} from "./document.ts";
export {
  formatPath,
  formatProblem,
  type Path,
  type Problem,
  ProblemError,
  quote,
} from "./problem.ts";
export {
  type DecimalMark,
  foldName,
  isNumberCell,
  numberReader,
  type Row,
  separatorOf,
} from "./sheet.ts";
export { didYouMean, nearest } from "./suggest.ts";
