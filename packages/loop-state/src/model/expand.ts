import { check, type Path, type Problem, type ProblemCode, quote } from "@tickwork/documents";
import type * as z from "zod";
import { type GraphDocument, SCHEMAS } from "../graph/file.ts";
import { asObject, type Json } from "../graph/json.ts";
import { Hints } from "../hints.ts";
import { SCRIPT_KEYS } from "../rules/schema.ts";
import { derivedId, longEffect, longFlow, type Phrase } from "./phrases.ts";
import { BARE, EDGES, NODES, OUTLINE, RUN, SECTIONS, type Section } from "./schema.ts";

export interface Expansion {
  /** Holds all that could be read, so that loading it finds the remaining problems. */
  readonly document: GraphDocument;
  readonly problems: readonly Problem[];
  /** Turns a path in `document` into the one in the short form. */
  origin(path: Path): Path;
}

/** Writes a model in the short form out as a graph file. */
export function expand(json: unknown): Expansion {
  const model = asObject(json);
  const expander = new Expander(asObject(model.studio));
  expander.checked(OUTLINE, json, []);
  for (const section of Object.keys(SECTIONS) as Section[]) {
    const nodes = model[section];
    if (Array.isArray(nodes))
      for (const [i, id] of nodes.entries())
        expander.addNode(section, String(id), null, [section, i]);
    for (const [id, entry] of Object.entries(asObject(nodes)))
      expander.addNode(section, id, entry, [section, id]);
  }
  for (const section of ["flows", "state"] as const) {
    for (const [map, mapPath] of oneOrMany(model[section], [section])) {
      for (const [ends, entries] of Object.entries(asObject(map))) {
        for (const [entry, path] of oneOrMany(entries, [...mapPath, ends]))
          expander.addEdge(section, ends, entry, path);
      }
    }
  }

  const { seed, runs, steps, track } = RUN.safeParse(model.run).data ?? {};
  const settings = model.run ? { baseSeed: seed, runs, steps, tracked: track } : undefined;
  const kept = ["name", ...SCRIPT_KEYS, "profiles", "expect"].filter(
    (key) => (model[key] ?? undefined) !== undefined,
  );
  const extras = {
    ...(settings && { recommendedRunConfig: JSON.parse(JSON.stringify(settings)) }),
    ...(expander.edges.some(({ data }) => asObject(data).mode === "label") && {
      labelOrder: "written",
    }),
    ...Object.fromEntries(kept.map((key) => [key, model[key]])),
  };
  if (Object.keys(asObject(model.banners)).length > 0) {
    const message =
      "Banners must be turned into rules first. Pass the model through withBanners from @tickwork/gacha-pity.";
    expander.problems.push({ code: "bad-field", message, path: ["banners"] });
  }
  const { nodes, edges, problems, origins } = expander;
  return {
    document: {
      schema: SCHEMAS[3],
      version: 1,
      ...asObject(asObject(model.studio).graph),
      ...extras,
      nodes,
      edges,
    },
    problems,
    origin([list, index, ...rest]) {
      const found = origins.get(`${list} ${index}`);
      if (!found) return [list, index, ...rest].filter((key) => key !== undefined);
      const field = rest.at(-1) ?? "";
      return Object.hasOwn(asObject(found.entry), field) ? [...found.path, field] : found.path;
    },
  };
}

function oneOrMany(value: unknown, path: Path): [unknown, Path][] {
  return Array.isArray(value) ? value.map((item, i) => [item, [...path, i]]) : [[value, path]];
}

class Expander {
  readonly nodes: Json[] = [];
  readonly edges: Json[] = [];
  readonly problems: Problem[] = [];
  readonly origins = new Map<string, { path: Path; entry: unknown }>();
  private readonly kinds = new Map<string, string>();
  private readonly edgeIds = new Set<string>();
  private readonly hints = new Hints();
  private readonly studio: Json;

  constructor(studio: Json) {
    this.studio = studio;
  }

  checked<Data>(schema: z.ZodType<Data>, value: unknown, path: Path): Data | undefined {
    const result = check(schema, value, { path });
    if (result.ok) return result.data;
    for (const problem of result.problems) this.problems.push(problem);
    return undefined;
  }

  private read<Value>(
    phrase: Phrase<Value>,
    code: ProblemCode,
    text: unknown,
    path: Path,
  ): Value | undefined {
    if ("value" in phrase) return phrase.value;
    this.problems.push({ code, message: `${quote(text)} cannot be read: ${phrase.fault}.`, path });
    return undefined;
  }

  private add(
    list: "nodes" | "edges",
    element: Json,
    data: Json,
    path: Path,
    entry: unknown,
  ): void {
    const all = asObject(this.studio[list]);
    const stored = Object.hasOwn(all, element.id as string)
      ? asObject(all[element.id as string])
      : {};
    this.origins.set(`${list} ${this[list].length}`, { path, entry });
    this[list].push({
      ...element,
      ...stored,
      ...element,
      data: { ...asObject(stored.data), ...data },
    });
  }

  addNode(section: Section, id: string, entry: unknown, path: Path): void {
    const kind = SECTIONS[section];
    const given = this.checked<unknown>(NODES[section], entry, path) ?? {};
    const fields: Json =
      typeof given === "object" ? { ...given } : { [BARE[section] ?? ""]: given };
    // A spreadsheet's formulas start with `=`. A space takes its place, to keep the columns.
    for (const [field, value] of Object.entries(fields))
      if (field !== "label" && typeof value === "string")
        fields[field] = value.replace(/^(\s*)=/, "$1 ");
    if (typeof fields.drawBy === "string") fields.drawBy = fields.drawBy.replace(/^@/, "");
    const defaults = kind === "converter" ? { mode: "pullAll" } : {};
    this.kinds.set(id, kind);
    this.add(
      "nodes",
      { id, type: kind },
      { kind, ...defaults, ...fields, label: String(fields.label ?? id) },
      path,
      entry,
    );
  }

  addEdge(section: "flows" | "state", ends: string, entry: unknown, path: Path): void {
    const given = this.checked<unknown>(EDGES[section], entry, path);
    const [source, target] = this.endsOf(ends, path) ?? [];
    if (given === undefined || source === undefined || target === undefined) return;
    const {
      id: ownId,
      flow = 1,
      effect,
      ...rest
    }: Json = typeof given === "object" ? { ...given } : { flow: given, effect: given };

    let data: Json | undefined;
    if (section === "flows") {
      const text = this.read(longFlow(flow as string | number), "flow-unreadable", flow, path);
      data = text === undefined ? text : { kind: "resource", flow: text, ...rest };
    } else {
      // YAML reads +1 as the number 1, which could as well mean "set 1".
      const phrase = longEffect(
        typeof effect === "string" ? effect : "",
        this.kinds.get(source) === "pool",
      );
      const fields = this.read(phrase, "state-mode", effect, path);
      data = fields && { kind: "state", ...fields };
    }
    if (!data) return;
    const id = (ownId as string | undefined) ?? derivedId(source, target, data.mode);
    if (this.edgeIds.has(id)) {
      const message = `Another edge has the id ${quote(id)}. Give this one its own, as in { id: bonus, ${section === "flows" ? "flow" : "effect"}: ... }.`;
      this.problems.push({ code: "bad-id", message, path });
      return;
    }
    this.edgeIds.add(id);
    this.add("edges", { id, source, target }, data, path, entry);
  }

  private endsOf(text: string, path: Path): string[] | undefined {
    const known = (name: string): string => (this.kinds.has(name) ? name : name.replace(/^@/, ""));
    const splits = Array.from(text.slice(0, 1000).matchAll(/->|→/g), ({ 0: arrow, index }) =>
      [text.slice(0, index), text.slice(index + arrow.length)].map((name) => known(name.trim())),
    );
    const ends = splits.find((names) => names.every((name) => this.kinds.has(name)));
    if (ends) return ends;
    const unknown = splits.length === 1 ? splits[0].filter((name) => !this.kinds.has(name)) : [];
    const messages = unknown.map(
      (name) =>
        `There is no node ${quote(name)}.${this.hints.about(name, () => this.kinds.keys())}`,
    );
    this.problems.push({
      code: "edge-inert",
      message: messages.join(" ") || 'Expected two nodes, as in "gems -> buy".',
      path,
    });
    return undefined;
  }
}
