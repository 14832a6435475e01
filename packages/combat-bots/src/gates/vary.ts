// One number of a catalog, and the values to try for it.
import { didYouMean, formatPath, type Path, ProblemError, quote } from "@tickwork/documents";

const VALUES_MAX = 100;
const NUMBER = String.raw`\s*([-+]?(?:0|[1-9]\d*)(?:\.\d+)?)\s*`;
const SPAN = new RegExp(`^${NUMBER}\\.\\.${NUMBER}(?::${NUMBER})?$`);
const LIST = new RegExp(`^${NUMBER}(?:,${NUMBER})*$`);

export interface Variation {
  /** The number's full name, with ids in place of indexes: `lane.units.tank.hp`. */
  readonly name: string;
  readonly path: Path;
  /** What the catalog has now. */
  readonly current: number;
  readonly values: readonly number[];
}

const refusal = (message: string): ProblemError => new ProblemError({ code: "bad-range", message });

/** Reads `tank.hp=1500..2500:250`. Throws a ProblemError. */
export function readVariation(catalog: unknown, text: string): Variation {
  const [name, range, extra] = text.split("=");
  if (range === undefined || extra !== undefined) {
    throw refusal(
      `Expected a number's name and its values, as in tank.hp=1500..2500:250, not ${quote(text)}.`,
    );
  }
  const { words, path, current } = findNumber(catalog, name.trim());
  return { name: words.join("."), path, current, values: valuesOf(range, current) };
}

interface Leaf {
  readonly words: readonly string[];
  readonly path: Path;
  readonly current: number;
}

function* numbersIn(value: unknown, words: readonly string[], path: Path): Iterable<Leaf> {
  if (typeof value === "number") yield { words, path, current: value };
  if (typeof value !== "object" || value === null) return;
  const isList = Array.isArray(value);
  for (const [key, child] of Object.entries(value)) {
    // A row goes by its id, and a bot by its level.
    const word = isList ? String(child?.id ?? child?.level ?? key) : key;
    yield* numbersIn(child, [...words, word], [...path, isList ? Number(key) : key]);
  }
}

/** A name may leave out any word of the full name but the last, as long as it fits only one number. */
function findNumber(catalog: unknown, name: string): Leaf {
  const leaves = [...numbersIn(catalog, [], [])];
  const exact = leaves.find(
    ({ words, path }) => words.join(".") === name || formatPath(path) === name,
  );
  if (exact) return exact;
  const wanted = name.toLowerCase().split(".");
  const fits = leaves.filter(({ words }) => {
    const lower = words.map((word) => word.toLowerCase());
    const found = lower.reduce((count, word) => count + Number(word === wanted[count]), 0);
    return found === wanted.length && lower.at(-1) === wanted.at(-1);
  });
  if (fits.length === 1) return fits[0];
  const nameOf = ({ words }: Leaf, last = words.length): string => words.slice(-last).join(".");
  if (fits.length === 0) {
    const near = leaves.flatMap((leaf) => [
      nameOf(leaf, wanted.length),
      `${leaf.words.at(-3)}.${leaf.words.at(-1)}`,
    ]);
    throw refusal(`The catalog has no number ${quote(name)}.${didYouMean(name, near)}`);
  }
  const some = fits.slice(0, 3).map((leaf) => nameOf(leaf));
  throw refusal(
    `${quote(name)} fits ${fits.length} numbers. Name one, such as ${some.join(" or ")}.`,
  );
}

function valuesOf(range: string, current: number): number[] {
  const tooMany = refusal(`A sweep takes at most ${VALUES_MAX} values.`);
  if (LIST.test(range)) {
    const values = [...new Set(range.split(",").map(Number))];
    if (values.length > VALUES_MAX) throw tooMany;
    return values;
  }
  const [, from, to, given] = Array.from(SPAN.exec(range) ?? [], Number);
  if (from === undefined)
    throw refusal(`Expected from..to, from..to:step or a,b,c, not ${quote(range)}.`);
  if (from >= to) throw refusal(`The range is empty, since ${from} is not below ${to}.`);
  if (given <= 0) throw refusal("The step must be above 0.");
  const step = given || (to - from) / 4;
  const count = Math.floor((to - from) / step + 1e-9) + 1;
  if (count > VALUES_MAX) throw tooMany;
  const staysWhole = !given && [from, to, current].every(Number.isInteger);
  // Rounded, so that 0.1 + 2 * 0.1 is the 0.3 that was meant.
  const tidy = (value: number): number =>
    staysWhole ? Math.round(value) : Number(value.toFixed(10));
  return [...new Set(Array.from({ length: count }, (_, i) => tidy(from + i * step)))];
}

/** A copy of the catalog with that number changed. */
export function withValue(catalog: unknown, path: Path, value: number): unknown {
  // Copied through JSON, so that rows which share one object through a YAML alias become separate.
  const copy = JSON.parse(JSON.stringify(catalog));
  const parent = path.slice(0, -1).reduce((each, key) => each[key], copy);
  parent[path[path.length - 1]] = value;
  return copy;
}
