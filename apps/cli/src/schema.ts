import { Argument, type Command } from "commander";
import * as z from "zod";
import { example, OUT } from "./shell/options.ts";
import { type OutputOptions, presentText } from "./shell/output.ts";

/** The files that people write by hand. */
const SCHEMAS: Record<string, () => Promise<z.ZodType>> = {
  "combat-catalog": async () => (await import("@tickwork/combat-engines")).catalogSchema,
  "combat-gates": async () => (await import("@tickwork/combat-bots")).gatesConfigSchema,
  "combat-engine-gates": async () =>
    (await import("@tickwork/combat-bots")).engineGatesConfigSchema,
  loop: async () => (await import("@tickwork/loop-state")).modelSchema,
  circuit: async () => (await import("@tickwork/machine-circuit")).scenarioSchema,
  story: async () => (await import("@tickwork/turn-pipeline")).gameSchema,
  "story-scenario": async () => (await import("@tickwork/turn-pipeline")).scenarioSchema,
  banner: async () => (await import("@tickwork/gacha-pity")).bannerSchema,
  plan: async () => (await import("@tickwork/gacha-pity")).planSchema,
};

export function define(command: Command): void {
  command
    .addArgument(new Argument("<kind>", "the kind of file").choices(Object.keys(SCHEMAS)))
    .addOption(OUT)
    .addHelpText("after", example("schema loop --out loop.schema.json"))
    .action(async (kind: string, options: OutputOptions) => {
      // Draft 7 is the one that editors' YAML support knows best.
      const schema = z.toJSONSchema(await SCHEMAS[kind](), {
        io: "input",
        target: "draft-7",
        unrepresentable: "any",
      });
      presentText(options, `${JSON.stringify(schema, null, 2)}\n`);
    });
}
