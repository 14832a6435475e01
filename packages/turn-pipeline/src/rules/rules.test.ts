// The tests of each file here are in testing/, under its name. One process runs them all, since
// starting one for each would take longer than the tests do.
import { describe } from "vitest";

for (const [file, load] of Object.entries(import.meta.glob("./testing/*.ts")))
  describe(file.slice("./testing/".length, -3), () => load().then(() => {}));
