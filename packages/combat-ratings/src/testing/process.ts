import { fork } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";

/** Another process with the store open. `call` runs one of the jobs in player.ts there. */
export async function otherProcess(database) {
  const child = fork(new URL("player.ts", import.meta.url), [database]);
  const ended = once(child, "exit");
  const kill = () => child.kill("SIGKILL") && ended;
  onTestFinished(kill);
  const reply = async () => {
    const [message] = await Promise.race([once(child, "message"), ended]);
    if (!message || message.error) throw new Error(message?.error ?? "The process ended.");
    return message.value;
  };
  await reply();
  return { kill, call: (job, ...args) => child.send({ job, args }) && reply() };
}
