import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import * as engine from "../index.ts";
import { outcomeOf, picker } from "./playable.ts";

/** Compiles C# files as version 6, with overflow checks on and any warning as an error. */
export function compileCSharp(sources) {
  const cwd = mkdtempSync(join(tmpdir(), "tickwork-csharp-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const files = sources.map((_, at) => `${at}.cs`);
  for (const [at, file] of files.entries()) writeFileSync(join(cwd, file), sources[at]);
  const run = (program, args, input) =>
    execFileSync(program, args, {
      cwd,
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      stdio: "pipe",
    });
  const flags = ["-langversion:6", "-checked+", "-warnaserror+", "-optimize+", "-out:game.exe"];
  run("mcs", [...flags, ...files]);
  return (input = "") => run("mono", ["game.exe"], input);
}

const casesOf = (name) => `
static string Call(${name} game, string command, string text) {
  switch (command) {
    case "step": game.CatchUp(long.Parse(text)); return "null";
    case "act": return Result(game.Act(text));
    case "list": return List(game.ListActions().ConvertAll(Result));
    case "load": return List(game.Load(text).ConvertAll(c => List(new List<string> { Text(c.Change), Text(c.Kind), Text(c.Id), Bits(c.Amount) })));
    case "set": game.Set((${name}.Parameter)0, double.Parse(text)); return "null";
    case "get": return Bits(game.Get(text));
    case "garbage":
      long before = GC.GetAllocatedBytesForCurrentThread();
      game.CatchUp(50);
      return (GC.GetAllocatedBytesForCurrentThread() - before).ToString();
    default: return "null";
  }
}
static string Result(${name}.ActionResult r) {
  var sums = new List<Dictionary<${name}.Pool, double>> { r.Cost, r.Missing, r.Changes };
  var texts = sums.ConvertAll(each => List(new List<double>(each.Values).ConvertAll(Bits)));
  texts.InsertRange(0, new[] { Text(r.Name), Text(r.Code ?? "ok") });
  return List(texts);
}
static Func<string, string, string> Start${name}(string seed) {
  ${name} game = null;
  return (command, text) => {
    string result;
    try {
      if (game == null) game = seed == "secure" ? new ${name}(System.Security.Cryptography.RandomNumberGenerator.Create()) : new ${name}(long.Parse(seed));
      result = Call(game, command, text);
    } catch (${name}.ProblemException error) { result = Text("fault " + error.Code); }
    return "[" + result + "," + (game == null ? "null" : game.Save()) + "]";
  };
}`;

/**
 * Compiles classes named G0, G1 and so on. It gives a function that takes sittings, each as
 * `[class number, seed, [command, text]…]`, and gives each command's result and the save after it.
 */
export function driveCSharp(sources) {
  const names = sources.map((_, at) => `G${at}`);
  const driver = `using System; using System.Collections.Generic; using System.Text;
static class Driver {
  static string Bits(double x) { return "\\"" + (double.IsNaN(x) ? "NaN" : BitConverter.DoubleToInt64Bits(x).ToString("x16")) + "\\""; }
  static string Text(string text) { return "\\"" + Convert.ToBase64String(Encoding.UTF8.GetBytes(text)) + "!\\""; }
  static string List(List<string> items) { return "[" + string.Join(",", items.ToArray()) + "]"; }
  ${names.map(casesOf).join("\n")}
  static void Main() {
    var starts = new Func<string, Func<string, string, string>>[] { ${names.map((name) => `Start${name}`).join(", ")} };
    Func<string, string, string> game = null;
    for (string line; (line = Console.ReadLine()) != null; ) {
      string[] words = line.Split(' ');
      if (words[0] == "new") game = starts[int.Parse(words[1])](words[2]);
      else Console.WriteLine(game(words[0], Encoding.UTF8.GetString(Convert.FromBase64String(words[1]))));
    }
  }
}`;
  const run = compileCSharp([...sources, driver]);
  const decoded = (value) =>
    Array.isArray(value)
      ? value.map(decoded)
      : typeof value === "string" && value.endsWith("!")
        ? Buffer.from(value.slice(0, -1), "base64").toString()
        : value;
  return (sittings) => {
    const input = sittings.flatMap(([number, seed, commands]) => [
      `new ${number} ${seed}`,
      ...commands.map(
        ([name, text = ""]) => `${name} ${Buffer.from(`${text}`).toString("base64")}`,
      ),
    ]);
    const lines = run(`${input.join("\n")}\n`).split("\n");
    return sittings.map(([, , { length }]) =>
      lines.splice(0, length).map((line) => {
        const [result, save] = JSON.parse(line);
        return [decoded(result), save];
      }),
    );
  };
}

/** A number as the driver shows it. */
export function bitsOf(value) {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(value);
  return Number.isNaN(value) ? "NaN" : bytes.toString("hex");
}

const resultOf = ({ name, code = "ok", cost, missing, changes }) => [
  name,
  code,
  ...[cost, missing, changes].map((sums) =>
    Object.values(sums ?? {})
      .map(bitsOf)
      .sort(),
  ),
];

/** Plays each graph at random on the interpreter, and expects the same of its class at every turn. */
export function mirrorOf(graphs, play, { turns, seeds }) {
  const seen = { acts: 0, faults: 0 };
  const sittings = graphs.flatMap((graph, at) =>
    seeds.map((seed) => {
      const pick = picker(seed);
      let state = outcomeOf(() => engine.initialState(graph, { seed }));
      if (state.fault) return { at, seed, commands: [["save"]], expected: [["fault", null]] };
      const [commands, expected] = [[], []];
      const call = (command, action) => {
        const result = outcomeOf(action);
        commands.push(command);
        expected.push([result?.fault ? "fault" : result, state]);
        if (result?.fault) seen.faults++;
      };
      for (let turn = 0; turn < turns; turn++) {
        let list = [];
        call(["list"], () => {
          list = engine.listActions(graph, state);
          return list.map(resultOf);
        });
        if (turn % 2 === 1 && list.length > 0) {
          const { name } = pick(list);
          seen.acts++;
          call(["act", name], () => {
            const acted = engine.act(graph, state, name);
            state = acted.state;
            return resultOf({ name, ...acted });
          });
        } else
          call(["step", 1], () => {
            state = engine.step(graph, state).state;
            return null;
          });
        if (turn % 7 === 6) {
          // A save from another run takes the class somewhere new, and tests the way in.
          const other = outcomeOf(() => engine.initialState(graph, { seed: turn }));
          state = outcomeOf(() => engine.catchUp(graph, other, 3 * turn)).state ?? state;
          call(["load", JSON.stringify(state)], () => []);
        }
        const register = graph.registers.length > 0 && pick(graph.registers).id;
        if (register)
          call(["get", register], () =>
            bitsOf(engine.readRegisters(graph, state)[register].value ?? Number.NaN),
          );
      }
      return { at, seed, commands, expected };
    }),
  );
  const sorted = ([name, code, ...sums]) => [name, code, ...sums.map((each) => each.sort())];
  const found = play(sittings.map(({ at, seed, commands }) => [at, seed, commands]));
  for (const [number, { at, seed, commands, expected }] of sittings.entries())
    for (const [turn, [name, text = ""]] of commands.entries()) {
      let [result, save] = found[number][turn];
      if (String(result).startsWith("fault ")) result = "fault";
      else if (name === "act") result = sorted(result);
      else if (name === "list") result = result.map(sorted);
      const place = `model ${at}, seed ${seed}, command ${turn}: ${name} ${text}`;
      expect([result, save], place).toEqual(expected[turn]);
    }
  return seen;
}
