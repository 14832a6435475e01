import { expect, test } from "vitest";
import { checkProgram } from "./index.ts";

const node = (script) => [process.execPath, "-e", script];
const REPORT = new URL("../../../../fixtures/posture/golden/probes.json", import.meta.url).href;

/** A program that looks each answer up in the probe report, and hands it to `print`. */
const replaying = (print) =>
  node(`const { probes } = JSON.parse(fs.readFileSync(new URL(${JSON.stringify(REPORT)})));
    readline.createInterface(process.stdin).on("line", (line) => {
      const { id } = JSON.parse(line);
      (${print})(JSON.stringify({ id, ...probes.find((probe) => probe.id === id).outcome }));
    });`);

test("a program passes with Windows line ends and empty lines", async () =>
  expect(await checkProgram(replaying("(line) => console.log(line + '\\r\\n\\r')"))).toMatchObject({
    probes: 420,
    mismatches: [],
  }));

test("a wrong value is a mismatch", async () =>
  expect(
    (await checkProgram(replaying("(line) => console.log(line.replace(':-16', ':16'))")))
      .mismatches,
  ).toHaveLength(12));

test.each([
  [
    "prints nonsense",
    node("console.log('hello')"),
    'printed "hello", which is not one line of JSON',
  ],
  [
    "prints without end",
    node("setInterval(() => process.stdout.write('x'.repeat(9999)))"),
    "over 65536 characters",
  ],
  [
    "answers twice",
    replaying("(line) => console.log(line + '\\n' + line)"),
    /transition\/1.*does not repeat/,
  ],
  ["leaves a field out", node(`console.log('{"id":"transition/0"}')`), "height  Missing"],
  [
    "exits",
    node("console.error('no licence'); process.exit(4)"),
    /exited with code 4\.\nno licence/,
  ],
  ["is missing", ["./no-such-port"], 'there is no program "./no-such-port"'],
])("a program that %s is named as broken", (_, command, message) =>
  expect(checkProgram(command)).rejects.toThrow(message),
);

test("a program that hangs is ended", () =>
  expect(checkProgram(node("for (;;);"), { timeoutSeconds: 0.2 })).rejects.toMatchObject({
    code: "candidate-timeout",
  }));

test("a signal ends the check with its reason", async () => {
  const controller = new AbortController();
  const checking = checkProgram(node("for (;;);"), { signal: controller.signal });
  controller.abort(new Error("enough"));
  await expect(checking).rejects.toThrow("enough");
});
