import type { Command } from "commander";

/** Whether a flag's new value holds all of its old one, as that of a flag which collects values does. */
function keeps(value: unknown, earlier: unknown): boolean {
  if (!(value instanceof Object && earlier instanceof Object)) return false;
  return Object.entries(earlier).every(([key, each]) => Reflect.get(value, key) === each);
}

/** Refuses, in a command and all below it, a flag whose second use would drop its first. */
export function refuseRepeats(command: Command): void {
  const given = new Map<string, unknown>();
  for (const option of command.options) {
    if (option.isBoolean()) continue;
    const name = option.attributeName();
    command.on(`option:${option.name()}`, () => {
      const value = command.getOptionValue(name);
      if (given.has(name) && !keeps(value, given.get(name))) {
        // The values are not shown, since one may hold a password.
        const flag = option.long?.replace("--no-", "--");
        command.error(`error: ${flag} is given twice, and would lose its first value. [usage]`);
      }
      given.set(name, value);
    });
  }
  command.commands.forEach(refuseRepeats);
}
