// Reads a graph file's raw JSON, before anything in it has been checked.

export type Json = Record<string, unknown>;

export function asObject(value: unknown): Json {
  return typeof value === "object" && value !== null && !Array.isArray(value)
    ? (value as Json)
    : {};
}

export function nodeData(raw: Json): Json {
  const data = asObject(raw.data);
  return { ...data, kind: data.kind ?? raw.type };
}

/** `data` is read only if its `kind` names the edge's class. */
export function edgeData(raw: Json): Json {
  const data = asObject(raw.data);
  const onStateHandle = [raw.sourceHandle, raw.targetHandle].some(
    (handle) => typeof handle === "string" && handle.startsWith("state"),
  );
  const kind = onStateHandle || data.kind === "state" ? "state" : "resource";
  return data.kind === kind ? data : { kind };
}
