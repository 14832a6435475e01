// A model's names, texts and numbers as C#. Nothing from a model reaches the file but through here.

/** Letters that every C# compiler takes in a name: Latin, Greek, Cyrillic, kana, Han and Hangul. */
const NOT_IN_NAME = /[^A-Za-z0-9À-ÖØ-öø-ſΑ-ΡΣ-Ωα-ωЁА-яёぁ-んァ-ヶ一-龥가-힣]+/;

/** Every type has these, and a member that hid one would draw a warning. */
const INHERITED = "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString";

/** Gives out the names of one C# type. They start with a capital, so none is a keyword. */
export class Identifiers {
  private readonly uses: Map<string, number>;

  constructor(...taken: string[]) {
    this.uses = new Map([...INHERITED.split(" "), ...taken].map((name) => [name, 1]));
  }

  /** `owned[iron_mine]` is `OwnedIronMine`. Of names that would be the same, the second ends in `_2`. */
  of(id: string): string {
    const words = id.slice(0, 200).split(NOT_IN_NAME);
    const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
    const name = joined
      .split(NOT_IN_NAME)
      .join("")
      .replace(/^(?=\d|$)/, "Id");
    const use = (this.uses.get(name) ?? 0) + 1;
    this.uses.set(name, use);
    return use === 1 ? name : `${name}_${use}`;
  }
}

/** A string literal in plain ASCII, which is also safe in a comment. */
export function textLiteral(text: string): string {
  const escaped = text.replace(/["\\]|[^ -~]/g, (unit) =>
    unit === '"' || unit === "\\"
      ? `\\${unit}`
      : `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `"${escaped}"`;
}

/** Whether a parser that is off in the 19th digit would still read the shortest digits as `value`. */
function readsSafely(value: number): boolean {
  const [mantissa, exponent] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const power = Number(exponent) - digits.length + 1 - 18;
  return [-3n, 3n].every(
    (error) => Number(`${BigInt(digits) * (10n ** 18n + error)}e${power}`) === Math.abs(value),
  );
}

/** Mono's compiler misreads digits that lie almost halfway between two doubles, so those get more. */
export function numberLiteral(value: number): string {
  if (Number.isNaN(value)) return "double.NaN";
  if (!Number.isFinite(value)) return `double.${value > 0 ? "Positive" : "Negative"}Infinity`;
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 31) return String(value + 0);
  const text = readsSafely(value) ? String(value) : value.toPrecision(18);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

const LINE = 88;

/** The items between braces, on as many lines as they need. */
export function braced(items: readonly string[]): string {
  const lines = [""];
  for (const item of items) {
    if (lines[lines.length - 1].length + item.length > LINE) lines.push("");
    lines[lines.length - 1] += ` ${item},`;
  }
  if (lines.length === 1 && lines[0].length < LINE / 2) return `{${lines[0].slice(0, -1)} }`;
  return `{\n${lines.flatMap((line) => (line ? `   ${line}\n` : [])).join("")}}`;
}

export const indented = (text: string): string => text.replace(/^(?=.)/gm, "    ");
