import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ProblemError } from "@tickwork/documents";
import type { GameParts } from "@tickwork/machine-circuit";
import { readBytes } from "../shell/files.ts";

/** Runs a JavaScript module of the user's, and gives the handlers that it exports. */
export async function readHandlers(
  file: string | undefined,
): Promise<GameParts<string>["handlers"]> {
  if (file === undefined) return undefined;
  const refuse = (message: string): ProblemError =>
    new ProblemError({ code: "bad-handlers", message, file });
  // So that a file that is missing, or is a folder, gets the same message as in any command.
  readBytes(file);
  const exported = await import(pathToFileURL(resolve(file)).href).catch((error: unknown) => {
    const hint = /\.m?ts$/.test(file)
      ? " Compile TypeScript to JavaScript first."
      : /\.js$/.test(file) && error instanceof SyntaxError
        ? " If it uses export, name it .mjs."
        : "";
    throw refuse(
      `The file cannot be loaded: ${error instanceof Error ? error.message : error}.${hint}`,
    );
  });
  const handlers: unknown = exported.handlers ?? exported.default;
  if (typeof handlers === "object" && handlers !== null)
    return handlers as GameParts<string>["handlers"];
  throw refuse(
    'Expected handlers by id as the default export, such as: export default { "fuse.v1": { pulse(part) {} } }',
  );
}
