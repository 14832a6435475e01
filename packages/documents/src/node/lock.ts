// Keeps a second process away from a store or a save. The lock ends when its process does.
//
// Each contender leaves a claim under a name of its own, and then looks for others. Two cannot both
// see none, and since no name is used twice, clearing a dead owner's claim cannot hit a live one.
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const HOST = encodeURIComponent(hostname());
const CLAIM = /^(\d+)@(.*)@[\w-]+$/;

function isLive(folder: string, claim: string): boolean {
  const [, pid, host] = CLAIM.exec(claim) as string[];
  if (host !== HOST) return true;
  if (Number(pid) === process.pid) {
    // A restarted container has its old process id. File times may be coarse, hence the second.
    const made = statSync(join(folder, claim), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return made > Date.now() - 1000 * process.uptime() - 1000;
  }
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Runs `work`. Gives false if it throws one of these errors. */
function succeeds(work: () => void, ...codes: string[]): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (codes.includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

/** Takes the lock that `folder` stands for, and gives the function that frees it. Errors call it `name`. */
export async function lock(folder: string, name: string, waitMs: number): Promise<() => void> {
  const own = `${process.pid}@${HOST}@${randomUUID()}`;
  const remove = (claim: string): void => rmSync(join(folder, claim), { force: true });
  for (const deadline = performance.now() + waitMs; ; await sleep(20 + 80 * Math.random())) {
    mkdirSync(folder, { recursive: true });
    // The last owner may have just removed the folder.
    if (!succeeds(() => writeFileSync(join(folder, own), ""), "ENOENT")) continue;
    const others = readdirSync(folder).filter((claim) => claim !== own && CLAIM.test(claim));
    const rival = others.find((claim) => isLive(folder, claim));
    if (rival === undefined) {
      others.forEach(remove);
      return () => {
        remove(own);
        succeeds(() => rmdirSync(folder), "ENOTEMPTY", "EEXIST", "ENOENT", "EBUSY");
      };
    }
    remove(own);
    if (performance.now() < deadline) continue;
    const [pid, host] = rival.split("@");
    throw new Error(
      `${name} is in use by process ${pid} on ${host}. If that is no longer running, delete ${join(folder, rival)}.`,
    );
  }
}
