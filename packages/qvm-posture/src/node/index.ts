export { checkProgram, type ProgramOptions } from "./program.ts";
export { type ReadOptions, readQvm } from "./read.ts";
