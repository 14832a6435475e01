import { defineConfig } from "vitest/config";

const project = (name: string, include: string, exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include: [`{packages,apps}/*/src/**/${include}`], exclude },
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
      project("quick", "*.test.ts", ["**/*.{full,corpus}.test.ts"]),
      project("full", "*.full.test.ts"),
      project("corpus", "*.corpus.test.ts"),
    ],
  },
});
