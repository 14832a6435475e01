export type Table<Value> = Readonly<Record<string, Value>>;

/** A lookup that an id such as `constructor` cannot lead to the prototype. */
export function own<Value>(table: Table<Value>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

export function without<Value>(table: Table<Value>, key: string): Table<Value> {
  const { [key]: _, ...rest } = table;
  return rest;
}

export function mapValues<From, To>(
  table: Table<From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value, key)]));
}

export function isTable(value: unknown): value is Table<unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function including(ids: readonly string[], id: string): readonly string[] {
  return ids.includes(id) ? ids : [...ids, id];
}

/** Remembers a result for as long as its argument, which must never change, is alive. */
export function remembered<Key extends object, Result>(
  work: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      result = work(key);
      results.set(key, result);
    }
    return result;
  };
}

/** A history in pages, so that a late turn copies one page and not all of it. `.flat()` reads it. */
export type Log = readonly (readonly string[])[];

const PAGE_SIZE = 128;

export function appended(log: Log, entry: string): Log {
  const last = log.at(-1);
  return last && last.length < PAGE_SIZE ? log.with(-1, [...last, entry]) : [...log, [entry]];
}

export function logOf(entries: readonly string[]): Log {
  return Array.from({ length: Math.ceil(entries.length / PAGE_SIZE) }, (_, page) =>
    entries.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE),
  );
}

/** The last entries, up to a page of them. */
export function latest(log: Log, count: number): string[] {
  return log.slice(-2).flat().slice(-count);
}
