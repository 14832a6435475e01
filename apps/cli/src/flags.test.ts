import { expect, test } from "vitest";
import { GROUPS } from "./groups.ts";
import { commandsOf, WHERE } from "./testing/flags.ts";

test.each(GROUPS.map(({ name }) => name))("every flag of %s has a sample value", async (group) => {
  const flags = (await commandsOf(group)).flatMap((command) => command.flags);
  const lacking = flags.filter(({ line }) => line === undefined).map(({ flag }) => flag);
  expect(lacking, `Show each of these in a --help example, or give it a value in ${WHERE}`).toEqual(
    [],
  );
});
