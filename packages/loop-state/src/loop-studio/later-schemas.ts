// Loop Studio's schemas 3 to 7. Kinds only check a file and units only scale its numbers, so a file
// that uses no more than those can be rewritten under schema 2.
import { type Path, type Problem, ProblemError, quote } from "@tickwork/documents";
import { splitReference } from "../expression/tokens.ts";
import { asObject, edgeData, type Json, nodeData } from "../graph/json.ts";
import { decimalText, type Fraction, fractionOf, numberOfFraction, times } from "./fractions.ts";
import { clashesOf, imbalancesOf, type KindEdge, type KindNode, typeEdges } from "./kinds.ts";
import { multiplierOf, nameOf, readKinds, readStepLength } from "./units.ts";

/** The schema that first has each feature. In an earlier one, its keys mean nothing. */
const SINCE = { units: 4, timetables: 5, runRules: 6 };
export const LAST_SCHEMA = 7;

interface Lists extends Json {
  readonly nodes: readonly Json[];
  readonly edges: readonly Json[];
}

/** A node or an edge, with its place in the file. */
interface Place {
  readonly id: string;
  readonly resourceType?: string;
  readonly data: Json;
  readonly path: Path;
}

const PLAIN = /^\s*\d+(\.\d+)?\s*$/;

/** The document with every amount in base units, and without the `unit` and `time` that said otherwise. */
export function inBaseUnits(
  document: Lists,
  schema: number,
): { document: Lists; warnings: Problem[] } {
  refuseUnsupported(document, schema);
  const kinds = readKinds(document);
  const nodes = document.nodes.map((raw, index) => {
    const data = nodeData(asObject(raw));
    return { ...placeOf(raw, data, ["nodes", index]), kind: data.kind };
  });
  const byId = new Map<unknown, KindNode & { data: Json }>(nodes.map((node) => [node.id, node]));
  const edges = document.edges.flatMap((item, index) => {
    const raw = asObject(item);
    const [data, from, to] = [edgeData(raw), byId.get(raw.source), byId.get(raw.target)];
    const edge = placeOf(raw, data, ["edges", index]);
    return data.kind === "resource" && from && to ? { ...edge, from, to } : [];
  });
  const typing = typeEdges(edges);
  const problems = clashesOf(edges, typing, kinds);

  const warnings: Problem[] = [];
  const unitOf = (name: string | undefined, { id, data, path }: Place, stepLength?: number) => {
    const kind = kinds.get(name ?? "");
    const unit = nameOf(data.unit);
    if (schema < SINCE.units || !kind || !unit || unit === kind.baseUnit) return undefined;
    const multiplier = multiplierOf(kind, unit, stepLength);
    const message = `${quote(id)}: ${quote(unit)} is no unit that ${quote(name)} can have here. As in Loop Studio, the number counts as base units.`;
    if (!multiplier)
      warnings.push({ code: "unit-unknown", message, path: [...path, "data", "unit"] });
    return multiplier;
  };
  const rounded = (amount: Fraction, path: Path): number => {
    const value = numberOfFraction(amount);
    if (Number.isFinite(value)) return value;
    problems.push({ code: "bad-field", message: "This is too large in base units.", path });
    return 0;
  };
  const result = { nodes: [...document.nodes], edges: [...document.edges] };
  const rewrite = ([list, index]: Path, scaled: Json): void => {
    const elements = result[list as keyof typeof result];
    const raw = elements[index as number];
    const { unit: _unit, ...data } = asObject(raw.data);
    elements[index as number] = { ...raw, data: { ...data, ...scaled } };
  };

  for (const node of nodes) {
    const { kind, resourceType, data, path } = node;
    const unit = kind === "pool" && unitOf(resourceType, node);
    if (!unit) continue;
    const scaled = ["initial", "capacity"].flatMap((key) => {
      const value = data[key];
      const amount = typeof value === "number" && value >= 0 && fractionOf(value);
      return amount ? [[key, rounded(times(amount, unit), [...path, "data", key])]] : [];
    });
    rewrite(path, Object.fromEntries(scaled));
  }

  const stepLength = readStepLength(document);
  const rates = new Map<KindEdge, Fraction | undefined>();
  for (const edge of edges) {
    const { data, path } = edge;
    const flow = String(data.flow ?? "").trim() || "1";
    const amount = PLAIN.test(flow) ? fractionOf(flow) : undefined;
    const unit = amount && unitOf(typing.kindOf.get(edge), edge, stepLength);
    const [id, rest] = flow.startsWith("@") ? (splitReference(flow) ?? []) : [];
    const { kind, value = 0 } = (rest === "" && byId.get(id)?.data) || {};
    const parameter = kind === "parameter" ? fractionOf(value as number) : undefined;
    const rate = unit ? times(amount, unit) : (amount ?? parameter);
    rates.set(edge, rate);
    if (unit && rate)
      rewrite(path, { flow: decimalText(rounded(rate, [...path, "data", "flow"])) });
  }

  problems.push(...imbalancesOf(typing, kinds, (edge) => rates.get(edge)));
  if (problems.length > 0) throw new ProblemError(problems);
  const { time: _time, ...rest } = document;
  return { document: { ...rest, ...result }, warnings };
}

function placeOf(raw: unknown, data: Json, path: Path): Place {
  return { id: String(asObject(raw).id), resourceType: nameOf(data.resourceType), data, path };
}

function refuseUnsupported({ timetables, nodes, edges }: Lists, schema: number): void {
  const problems: Problem[] = [];
  const refuse = (what: string, path: Path): void =>
    void problems.push({
      code: "later-schema",
      message: `${what}, which Tickwork cannot run. Of Loop Studio's later features, it takes resource kinds and units.`,
      path,
    });
  if (schema >= SINCE.timetables) {
    for (const [index, table] of (Array.isArray(timetables) ? timetables : []).entries())
      refuse(`${quote(asObject(table).id)} is a timetable`, ["timetables", index]);
    for (const [index, edge] of edges.map(asObject).entries())
      if (/^\s*~/.test(String(edgeData(edge).flow)))
        refuse(`${quote(edge.id)} reads a timetable`, ["edges", index, "data", "flow"]);
  }
  for (const [index, node] of nodes.map(asObject).entries())
    if (schema >= SINCE.runRules && (asObject(node.data).run ?? undefined) !== undefined)
      refuse(`${quote(node.id)} has a run rule`, ["nodes", index, "data", "run"]);
  if (problems.length > 0) throw new ProblemError(problems);
}
