import { spawnSync } from "node:child_process";

/** The best time of each contender, in seconds. They take turns, so noise falls on all alike. */
export function race<Name extends string>(
  contenders: Record<Name, () => unknown>,
  rounds = 5,
): Record<Name, number> {
  const best = {} as Record<Name, number>;
  for (let round = 0; round < rounds; round++) {
    for (const name of Object.keys(contenders) as Name[]) {
      const start = performance.now();
      contenders[name]();
      best[name] = Math.min(best[name] ?? Infinity, (performance.now() - start) / 1000);
    }
  }
  return best;
}

function figure(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

export function report(what: string, value: number, unit: string, target?: string): void {
  console.log(
    `  ${what.padEnd(58)} ${figure(value).padStart(10)} ${unit}${target ? `  (target: ${target})` : ""}`,
  );
}

const PEAK_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

/** Runs the bundled CLI from the repository's root, and gives its output and peak memory. */
export function tickwork(...args: string[]): { stdout: string; megabytes: number } {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", PEAK_MEMORY, "apps/cli/dist/main.js", ...args],
    {
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    },
  );
  if (status !== 0) throw new Error(`tickwork ${args.join(" ")}: ${stderr}`);
  const peaks = Array.from(stderr.matchAll(/peak (\d+)/g), (match) => Number(match[1]));
  return { stdout, megabytes: (Math.max(...peaks) * 1024) / 1e6 };
}
