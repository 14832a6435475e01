/** What an operation gives where a refusal is a normal outcome. `More` is what a refusal adds. */
export type Result<Value, More = unknown> =
  | { readonly ok: true; readonly value: Value }
  | ({ readonly ok: false; readonly code: string; readonly message: string } & More);
