/**
 * JSON without whitespace, keys in UTF-8 byte order. Throws a TypeError, naming the place, for
 * whatever JSON would drop or change: undefined, NaN, a BigInt, a Map, a Date, a cycle.
 */
export function canonicalJson(value: unknown): string {
  return write(value, [], []);
}

function write(value: unknown, path: (string | number)[], parents: object[]): string {
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return `${value}`;
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object") {
    throw refusal(typeof value === "number" ? `${value}` : typeof value, path);
  }
  if (parents.includes(value)) throw refusal("a cycle", path);

  const isArray = Array.isArray(value);
  const prototype = Object.getPrototypeOf(value);
  if (!isArray && prototype !== null && prototype !== Object.prototype) {
    throw refusal(`a ${value.constructor?.name}`, path);
  }
  parents.push(value);
  let text = "";
  for (const key of isArray ? value.keys() : Object.keys(value).sort(byCodePoint)) {
    path.push(key);
    if (text !== "") text += ",";
    if (!isArray) text += `${JSON.stringify(key)}:`;
    text += write((value as Record<string | number, unknown>)[key], path, parents);
    path.pop();
  }
  parents.pop();
  return isArray ? `[${text}]` : `{${text}}`;
}

/** UTF-8 order is code point order, which differs from `<` once surrogates are involved. */
function byCodePoint(a: string, b: string): number {
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

function refusal(what: string, path: (string | number)[]): TypeError {
  return new TypeError(`JSON cannot hold ${what} (at ${["$", ...path].join(".")}).`);
}
