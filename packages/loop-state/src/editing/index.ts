// What an editor needs to know of the model language.
export { numberOf } from "../expression/parse.ts";
export { FUNCTIONS, isIdentifier, METRIC_FUNCTIONS } from "../expression/syntax.ts";
export { asObject, edgeData, type Json, nodeData } from "../graph/json.ts";
export { derivedId, longEffect, longExpression, longFlow, shortFlow } from "../model/phrases.ts";
export { BARE, SECTIONS } from "../model/schema.ts";
export { keyOf, nameOfHeading } from "../rules/tables.ts";
export { spelled } from "../solve/rewrite.ts";
export { type Respelling, renaming } from "./rename.ts";
export { type Effect, type RuleSketch, rulesOf, sketchOf } from "./sketch.ts";
