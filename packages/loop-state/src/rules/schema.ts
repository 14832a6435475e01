// The keys that both of our forms have at their top, beside the nodes and edges.
import * as z from "zod";
import { ACTIVATION, EXPRESSION, NUMBER } from "../graph/fields.ts";

type MapOf = (entry: z.ZodType) => z.ZodType;

const amounts = z.record(z.string(), EXPRESSION);

export const RULE = z.strictObject({
  label: z
    .union([z.string(), z.number()])
    .optional()
    .describe("The name shown in tables and diagrams."),
  activation: ACTIVATION.optional().describe("One attempt a step, unless this says otherwise."),
  every: EXPRESSION.optional().describe(
    "It takes its turn only in steps that are multiples of this.",
  ),
  from: EXPRESSION.optional().describe('With "every", the step of its first turn.'),
  for: z.string().optional().describe('The elements that it works on, as in "g in generators".'),
  if: EXPRESSION.optional().describe("An attempt needs this to be other than 0."),
  choose: z.string().optional().describe('With "for": "lowest e", "highest e" or "random w".'),
  pay: amounts.nullish().describe("What it takes from each Pool. It fires only if all can pay."),
  gain: amounts.nullish().describe("What it adds to each Pool."),
  do: z.unknown().optional().describe('A statement such as "gold += 5", or a list of them.'),
  was: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("Its earlier name or names, so that old saves keep how often it has fired."),
  allow: z.array(z.string()).optional().describe("Codes of traps that are meant here."),
});

export const TIME = z
  .object({ step: z.string().optional() })
  .catchall(z.number().positive())
  .describe("The name of a step, and the steps in each other unit: { step: session, day: 3 }.");

export const POPULATION = z.strictObject({
  mix: z.record(z.string(), NUMBER).optional().describe("Each profile's share of the players."),
  installs: EXPRESSION.optional().describe("The new players in each calendar step."),
});

const cell = z.union([z.number(), z.string(), z.boolean(), z.null()]);

/** `mapOf` is given, so that the loader can check the entries one by one. */
export function scriptShape(mapOf: MapOf): z.ZodRawShape {
  return {
    luck: z
      .enum(["tickwork", "loop-studio"])
      .optional()
      .describe('"loop-studio" gives the diagram the draws that Loop Studio makes from each seed.'),
    time: TIME.nullish(),
    tables: mapOf(
      z.union([
        z.string(),
        z.array(cell),
        z.record(z.string(), z.union([cell, z.record(z.string(), cell)])),
      ]),
    )
      .nullish()
      .describe(
        'Each is a file such as "levels.csv" or "balance.xlsx#Levels", rows by key, or plain numbers.',
      ),
    traits: mapOf(EXPRESSION)
      .nullish()
      .describe("Values that are drawn once, at the start of each run."),
    rules: mapOf(RULE.nullable())
      .nullish()
      .describe("What a player does in each step, in this order."),
    report: mapOf(EXPRESSION).nullish().describe("The metrics that the model is for, by title."),
    population: POPULATION.nullish(),
  };
}

export const SCRIPT_KEYS: readonly string[] = Object.keys(scriptShape(() => z.unknown()));
