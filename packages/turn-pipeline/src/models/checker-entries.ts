// Brings each shape that a Checker may use to one list of entries. Nothing is trusted yet.
import { isTable, own, type Table } from "../collections.ts";

export const SECTIONS = [
  "meters",
  "flags",
  "inventory",
  "clothing",
  "movement",
  "modifiers",
  "discoveries",
  "character_memories",
  "narrative_summary",
] as const;

export type Section = (typeof SECTIONS)[number];

export interface Entry {
  readonly section: Section;
  /** Where it stands in the reply, for a warning. */
  readonly label: string;
  /** Undefined for a shape that means nothing. */
  readonly fields: unknown;
}

type Found = readonly [label: string, fields: unknown];
type Split = (value: unknown, label: string) => Found[];

const whole: Split = (value, label) => [[label, value]];

function eachOf(split: Split): Split {
  return (value, label) =>
    Array.isArray(value)
      ? value.flatMap((entry, i) => split(entry, `${label}[${i}]`))
      : [[label, undefined]];
}

function byKey(splitOf: (key: string) => Split): Split {
  return (value, label) =>
    isTable(value)
      ? Object.entries(value).flatMap(([key, entry]) => splitOf(key)(entry, `${label}.${key}`))
      : [[label, undefined]];
}

const giving =
  (fieldsOf: (value: unknown) => unknown): Split =>
  (value, label) => [[label, fieldsOf(value)]];

const adding = (more: Table<unknown>): Split =>
  giving((value) => (isTable(value) ? { ...value, ...more } : undefined));

const either =
  (ofList: Split, otherwise: Split): Split =>
  (value, label) =>
    (Array.isArray(value) ? ofList : otherwise)(value, label);

const meters = byKey((key) => (value, label) => {
  if (Array.isArray(value)) return eachOf(adding({ target: key }))(value, label);
  if (isTable(value))
    return byKey((meter) => giving((value) => ({ target: key, meter, value })))(value, label);
  const [target, ...rest] = key.split(".");
  return [[label, rest.length > 0 ? { target, meter: rest.join("."), value } : undefined]];
});

const flags = either(
  eachOf(whole),
  byKey((key) => giving((value) => ({ key, value }))),
);

const SPLITS: Record<Section, Split> = {
  meters,
  flags,
  inventory: eachOf(whole),
  clothing: eachOf(whole),
  movement: eachOf(whole),
  modifiers: byKey((op) =>
    op === "add" || op === "remove" ? eachOf(adding({ op })) : giving(() => undefined),
  ),
  discoveries: byKey((kind) => eachOf(giving((id) => ({ kind, id })))),
  character_memories: byKey((target) => {
    const memory = giving((text) => ({ target, text }));
    return either(eachOf(memory), memory);
  }),
  narrative_summary: giving((text) => ({ text })),
};

const OLDER: Partial<Record<Section, readonly [key: string, split: Split]>> = {
  meters: ["meter_changes", meters],
  flags: ["flag_changes", flags],
  inventory: [
    "inventory_changes",
    byKey((owner) =>
      byKey((item) =>
        giving((count) =>
          typeof count === "number" && count < 0
            ? { op: "remove", owner, item, count: -count }
            : { op: "add", owner, item, count: count ?? 0 },
        ),
      ),
    ),
  ],
  clothing: [
    "clothing_changes",
    byKey((character) =>
      byKey((item) => giving((state) => ({ type: "item_state", character, item, state }))),
    ),
  ],
};

export const REPLY_KEYS: readonly string[] = [
  "safety",
  ...SECTIONS,
  ...Object.values(OLDER).map(([key]) => key),
];

function isEmpty(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return Object.keys(value).length === 0;
  return value === undefined || value === null || value === "";
}

/** The reply's entries, in the order in which they apply. */
export function entriesOf(reply: Table<unknown>): Entry[] {
  return SECTIONS.flatMap((section) => {
    const modern = [section, SPLITS[section]] as const;
    const [key, split] = isEmpty(own(reply, section)) ? (OLDER[section] ?? modern) : modern;
    const value = own(reply, key);
    if (isEmpty(value)) return [];
    return split(value, key).map(([label, fields]) => ({ section, label, fields }));
  });
}
