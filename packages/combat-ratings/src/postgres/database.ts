// What the store needs of a driver. The drivers differ in how they give back a bigint, a numeric and
// a leading byte order mark, so every row that is read is one JSON value.

export type Param = string | number | null;

/** Runs a statement, and gives the first column of each row. */
export type Query = <Value = never>(sql: string, params?: readonly Param[]) => Promise<Value[]>;

export type Isolation = "READ COMMITTED" | "REPEATABLE READ";

export interface Database {
  readonly query: Query;
  /** Commits if `work` returns, and leaves no trace if it throws. */
  transaction<Result>(
    isolation: Isolation,
    work: (query: Query) => Promise<Result>,
  ): Promise<Result>;
  close(): Promise<void>;
}

/** The package that a driver needs, or an error that says how to get it. */
export async function peer<Module>(name: string, loading: Promise<Module>): Promise<Module> {
  try {
    return await loading;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new Error(`This store needs a driver: npm install ${name}`, { cause });
  }
}
