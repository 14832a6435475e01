import { type Document, type Problem, ProblemError, quote } from "@tickwork/documents";
import { isShortForm } from "@tickwork/loop-state";
import type { Banner } from "../banner/banner.ts";
import { loadBanner } from "../banner/load.ts";
import { whyNotShared } from "../carry.ts";
import { lowerBanners } from "./lower.ts";

/** Supplies the banner file that a model names, as `parseDocument` gives it. */
export type BannerReader = (file: string) => Pick<Document, "value" | "locate">;

type Json = Record<string, unknown>;

/** The sections of a model whose keys are names. */
const NAMED = [
  ...["parameters", "pools", "registers", "sources", "gates", "converters", "drains", "ends"],
  ...["time", "tables", "traits", "rules"],
];

/**
 * A parsed model with its `banners` turned into Pools, Registers, tables and rules, for `loadModel`.
 * A model without banners comes back as it is.
 */
export function withBanners(
  json: unknown,
  readBanner?: BannerReader,
  { onWarning }: { readonly onWarning?: (warning: Problem) => void } = {},
): unknown {
  if (!isShortForm(json)) return json;
  const { banners: given, ...model } = json as Json;
  if (!isMap(given) || Object.keys(given).length === 0) return json;
  const taken = new Set(NAMED.flatMap((key) => Object.keys(entriesOf(model[key]) ?? {})));
  const problems: Problem[] = [];
  const banners = new Map<string, Banner>();
  for (const [id, entry] of Object.entries(given)) {
    const path = ["banners", id];
    const fault = nameFault(id, taken);
    if (fault) problems.push({ code: "bad-id", message: fault, path });
    let locate = (problem: Problem): Problem =>
      problem.file ? problem : { ...problem, path: [...path, ...(problem.path ?? [])] };
    try {
      let value = entry;
      if (typeof entry === "string") ({ value, locate } = (readBanner ?? unread)(entry));
      const banner = loadBanner(value);
      for (const warning of banner.warnings) onWarning?.(locate(warning));
      const first = [...banners].find(([, { pityGroup }]) => pityGroup === banner.pityGroup);
      const clash = first && whyNotShared(banner, first[1], quote(first[0]));
      if (clash) problems.push({ code: "mixed-pity", message: clash, path });
      banners.set(id, banner);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      for (const problem of error.problems) problems.push(locate(problem));
    }
  }
  if (problems.length > 0) throw new ProblemError(problems);

  const lowered = lowerBanners(banners, taken);
  for (const [section, added] of Object.entries(lowered)) {
    const clash = Object.keys(added).find((name) => taken.has(name));
    const message = `${quote(clash)} is a name that a banner needs. Rename the model's own.`;
    if (clash) throw new ProblemError({ code: "bad-id", message, path: ["banners"] });
    // A section of the wrong shape is left for loadModel to report.
    const own = entriesOf(model[section] ?? {});
    if (own) model[section] = { ...own, ...added };
  }
  return model;
}

function isMap(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A section of nodes may be a bare list of their names. */
function entriesOf(section: unknown): Json | undefined {
  if (Array.isArray(section) && section.every((name) => typeof name === "string"))
    return Object.fromEntries(section.map((name) => [name, null]));
  return isMap(section) ? section : undefined;
}

function nameFault(id: string, taken: ReadonlySet<string>): string | undefined {
  if (taken.has(id))
    return `${quote(id)} is already a name in this model. Each name stands for one thing.`;
  if (/^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(id)) return undefined;
  return `${quote(id)} cannot be a name. Use letters, digits and _, with no digit first.`;
}

function unread(file: string): never {
  const message = `The file ${quote(file)} was not read. Give withBanners a function that supplies it.`;
  throw new ProblemError({ code: "unreadable", message });
}
