import { Command } from "commander";
import { GROUPS } from "../groups.ts";
import { BASES, SAMPLES } from "./flag-samples.ts";

function leavesOf(command, words) {
  if (command.commands.length === 0) return [{ command, name: words.join(" ") }];
  return command.commands.flatMap((each) => leavesOf(each, [...words, each.name()]));
}

/** Examples that name a server cannot run here. */
function examplesOf(command) {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  const examples = Array.from(help.matchAll(/^ {2}tickwork (.*)$/gm), (match) => match[1]);
  return examples.filter((line) => !line.includes("://"));
}

/** The command line that runs a flag, or undefined if it needs a sample and has none. */
function lineFor(name, option, examples) {
  const flag = option.long;
  const own = SAMPLES[`${name} ${flag}`];
  const shown = examples.find((line) => line.split(" ").includes(flag));
  if (shown && !own) return shown;
  const keys = [`${name} ${flag}`, `${name.split(" ")[0]} ${flag}`, flag, name];
  const given = keys
    .slice(0, option.required ? 4 : 1)
    .map((key) => SAMPLES[key])
    .find(Boolean);
  const base = (BASES[name] ?? examples[0] ?? name).replace(/ \|\| .*/, "");
  if (given?.startsWith("tickwork ")) return given.slice("tickwork ".length);
  if (base.split(" ").includes(flag)) return base;
  const sample = given ?? option.argChoices?.[0] ?? (option.required ? undefined : "");
  return sample === undefined ? undefined : `${base} ${flag} ${sample}`;
}

/** Every command of a group, from its own definition, with a command line for each of its flags. */
export async function commandsOf(group) {
  const root = new Command(group);
  (await GROUPS.find(({ name }) => name === group).load()).define(root);
  return leavesOf(root, [group]).map(({ command, name }) => {
    const examples = examplesOf(command);
    const flags = command.options.map((option) => ({
      flag: `${name} ${option.long}`,
      line: lineFor(name, option, examples),
    }));
    // No line reads what the examples of the gates write, and they take long.
    return { examples: name === "combat gates" ? [] : examples, flags };
  });
}

export const WHERE = "SAMPLES or BASES in apps/cli/src/testing/flag-samples.ts";
