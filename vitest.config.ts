import { defineConfig } from "vitest/config";

const project = (name: string, include: string, more: object = {}) => ({
  extends: true as const,
  test: { name, include: [`{packages,apps}/*/src/**/${include}`], ...more },
});

export default defineConfig({
  ssr: { resolve: { conditions: ["@tickwork/source", "node"] } },
  test: {
    execArgv: [
      "--conditions=@tickwork/source",
      "--import",
      new URL("scripts/tsx.mjs", import.meta.url).href,
    ],
    setupFiles: ["./scripts/seed-properties.mjs"],
    // A guard against hangs on a busy machine. No test measures time.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    projects: [
      // A process for each file would take longer to start than most files do to run.
      project("quick", "*.test.ts", { exclude: ["**/*.{full,corpus}.test.ts"], isolate: false }),
      project("full", "*.full.test.ts"),
      project("corpus", "*.corpus.test.ts"),
    ],
  },
});
