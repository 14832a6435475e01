import { type Problem, ProblemError } from "@tickwork/documents";
import * as z from "zod";
import { entity, list, map, note, scalar, text } from "../content/fields.ts";
import { hooked, Reader } from "../content/reader.ts";
import { ACTION_TYPES } from "../turn/action.ts";

const anything = z.unknown();
const bounds = entity({ min: z.number().optional(), max: z.number().optional() });
const counts = map(z.number());

/** A number, or the other form where a mapping is given. */
function numberOr<Other extends z.ZodType>(other: Other) {
  return hooked(z.union([z.number(), other]), {
    instead: (raw, at, reader) =>
      reader.read(typeof raw === "object" && raw ? other : z.number(), raw, at),
  });
}

const texts = hooked(z.array(text), {
  before: (raw) => (typeof raw === "string" ? [raw] : raw),
}).prefault([]);

const expectation = entity({
  node: note,
  location: note,
  zone: note,
  flags: map(scalar),
  meters: map(numberOr(bounds)),
  inventory: map(numberOr(counts)),
  present_characters: texts,
  choices_available: texts,
  choices_not_available: texts,
  narrative_contains: texts,
  narrative_not_contains: texts,
  scene_contains: texts,
  scene_not_contains: texts,
  error: z.union([z.boolean(), text]).optional(),
  events_fired: texts,
  milestones_reached: texts,
  warnings: texts,
  status: anything.optional(),
  time: note,
  time_slot: note,
  day: z.number().optional(),
  modifiers: map(texts),
  inventory_contains: counts,
  inventory_not_contains: counts,
});

const step = entity({
  name: text,
  action: z.enum(ACTION_TYPES),
  action_text: note,
  choice_id: note,
  item_id: note,
  target_id: note,
  target: note,
  direction: note,
  location: note,
  with_characters: list(text),
  skip_ai: z.boolean().optional(),
  extra: anything.optional(),
  writer: note,
  checker: anything.optional(),
  mock_writer_key: note,
  mock_checker_key: note,
  expect: expectation.prefault({}),
});

const schema = z.strictObject({
  metadata: z.strictObject({
    name: text,
    description: text,
    game: z.string().regex(/^(?!\.\.?$)[^/\\\0]+$/, "Expected a game's id, or its folder's name."),
    author: note,
    tags: list(text),
    seed: z.int().prefault(1),
  }),
  mocks: entity({ writer: map(text), checker: map(anything) }).prefault({}),
  steps: z.array(step),
  final_validation: expectation.optional(),
});

export const scenarioSchema: z.ZodType = schema;

export type Expectation = z.output<typeof expectation>;
export type Step = z.output<typeof step>;

export interface Scenario {
  readonly name: string;
  /** The game's id, or the name of its folder. */
  readonly game: string;
  /** @internal */ readonly fields: z.output<typeof schema>;
  /** @internal */ readonly unknownKeys: readonly Problem[];
}

/** Throws a ProblemError with every error. */
export function loadScenario(json: unknown): Scenario {
  const reader = new Reader();
  const { findings } = reader;
  const fields = reader.read(schema, json);
  if (fields.steps.length === 0)
    findings.error("bad-field", "Expected at least one step.", ["steps"]);
  if (findings.errors.length > 0) throw new ProblemError(findings.errors);
  const { name, game } = fields.metadata;
  return { name, game, fields, unknownKeys: findings.warnings };
}
