import { readFileSync } from "node:fs";

/** The bundle and the sources both lie one folder below the package. */
export const VERSION: string = JSON.parse(
  readFileSync(new URL("../package.json", import.meta.url), "utf8"),
).version;
