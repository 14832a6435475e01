// Reads what a player types.
import { nearest, quote } from "@tickwork/documents";
import type { Action, Choice, Surroundings } from "@tickwork/turn-pipeline";

const REQUESTS = [
  "look",
  "status",
  "inventory",
  "shop",
  "map",
  "why",
  "undo",
  "restart",
  "help",
  "quit",
] as const;

export type Request = (typeof REQUESTS)[number];

export const HELP: readonly (readonly [string, string])[] = [
  ["1, 2, 3", "take that choice; its id works too"],
  ["say TEXT, do TEXT", "speak or act; any sentence is a do"],
  ["go PLACE [by METHOD] [with NAME]", "or a direction, such as north or n"],
  ["take, drop [N] THING", "from or onto the ground"],
  ["use THING, give THING to NAME", ""],
  ["buy [N] THING [from NAME]", "also sell [N] THING [to NAME]"],
  ["wear, remove GARMENT", "also open, close or loosen one"],
  ["look, status, inventory, shop, map", "these take no turn"],
  ["why [CHOICE]", "why choices are hidden"],
  ["undo, restart, quit", ""],
];

/** A line that means nothing here. It costs no turn. */
export class Misunderstood extends Error {}

interface Named {
  readonly id: string;
  readonly name: string;
}

const fold = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim()
    .replace(/^(the|an?) /, "");

/** By id or name, or else by the start of a word in one. */
function matching<Thing extends Named>(words: string, things: readonly Thing[]): Thing[] {
  const sought = fold(words);
  const namesOf = ({ id, name }: Thing): string[] => [fold(id), fold(name)];
  const tiers = [
    things.filter(({ id }) => id === words),
    things.filter((it) => namesOf(it).includes(sought)),
    things.filter((it) => namesOf(it).some((name) => ` ${name}`.includes(` ${sought}`))),
    things.filter((it) => namesOf(it).some((name) => ` ${name}s`.endsWith(` ${sought}`))),
  ];
  return (sought !== "" && tiers.find((tier) => tier.length > 0)) || [];
}

function find<Thing extends Named>(words: string, things: readonly Thing[], where: string): Thing {
  const found = matching(words, things);
  const names = (some: readonly Thing[]): string[] => [...new Set(some.map(({ name }) => name))];
  if (found.length > 0 && found.every(({ id }) => id === found[0].id)) return found[0];
  if (found.length > 0) {
    const ways = found.map(({ id, name }) => (names(found).length < found.length ? id : name));
    throw new Misunderstood(`Which one: ${ways.join(" or ")}?`);
  }
  const others = things.length > 0 ? ` There is: ${names(things).join(", ")}.` : "";
  if (words === "") throw new Misunderstood(`Say which.${others}`);
  const hint = words.includes(" ") ? " To act freely, start the line with do." : "";
  throw new Misunderstood(`There is no ${quote(words)} ${where}.${others}${hint}`);
}

/** Splits "bun to Pip" at the word, unless the whole is a name, such as "Map to Nowhere". */
function split(text: string, word: string, things: readonly Named[]): [string, string?] {
  const parts = new RegExp(`^(.*) ${word} (.*)$`, "i").exec(text);
  return parts && matching(text, things).length === 0 ? [parts[1], parts[2]] : [text];
}

function counted(text: string, things: readonly Named[]): [count: number, rest: string] {
  const parts = /^(\d+)x? (.+)$/.exec(text);
  return parts && matching(text, things).length === 0 ? [Number(parts[1]), parts[2]] : [1, text];
}

const DIRECTION = /^([nsewud]|[ns][ew]|(north|south)([ -]?(east|west))?|east|west|up|down)$/i;
const CARRIED = "among your things";

type Verb = (rest: string, here: Surroundings) => Action;

const person = (words: string, { people }: Surroundings): string =>
  find(
    words,
    people.filter(({ id }) => id !== "player"),
    "here",
  ).id;

const go: Verb = (rest, here) => {
  const { places } = here;
  const [route, company] = split(rest.replace(/^to /i, ""), "with", places);
  const [names, lateMethod] = split(company ?? "", "by", here.people);
  const [place, method = lateMethod] = split(route, "by", places);
  const party = company !== undefined && {
    with_characters: names.split(/ ?, ?| and /i).map((name) => person(name, here)),
  };
  if (DIRECTION.test(place)) return { action_type: "move", direction: place, ...party };
  const { id: location, methods } = find(place, places, "within reach");
  if (!methods) return { action_type: "goto", location, ...party };
  const ways = methods.map((id) => ({ id, name: id }));
  const extra = method !== undefined && {
    extra: { method: find(method, ways, "on this route").id },
  };
  return { action_type: "travel", location, ...party, ...extra };
};

const shift =
  (op: "take" | "drop"): Verb =>
  (rest, { ground, carried }) => {
    const things = op === "take" ? ground : carried;
    const [count, name] = counted(rest, things);
    const item_id = find(name, things, op === "take" ? "to take" : CARRIED).id;
    return { action_type: "inventory", item_id, extra: { op, count } };
  };

const dress =
  (op: string, condition?: string): Verb =>
  (rest, { carried }) => {
    const item_id = find(
      rest,
      carried.filter(({ kind }) => kind !== "items"),
      "among your clothes",
    ).id;
    return { action_type: "clothing", item_id, extra: { op, ...(condition && { condition }) } };
  };

const trade =
  (side: "sells" | "buys"): Verb =>
  (rest, here) => {
    const all = here.shops.flatMap((shop) => shop[side]);
    const [goods, keeper] = split(rest, side === "sells" ? "from" : "to", all);
    const keepers = here.shops.flatMap((shop) => [
      shop,
      ...here.people
        .filter(({ id }) => id === shop.merchant)
        .map(({ name }) => ({ ...shop, name })),
    ]);
    const shops = keeper === undefined ? here.shops : [find(keeper, keepers, "to trade with")];
    const wares = shops.flatMap(({ merchant, [side]: things }) =>
      things.map((it) => ({ ...it, merchant })),
    );
    if (wares.length === 0) {
      const idle = side === "sells" ? "Nothing is for sale here." : "Nobody here is buying.";
      throw new Misunderstood(shops[0]?.closed ?? idle);
    }
    const [count, name] = counted(goods, wares);
    const { id: item_id, merchant } = find(name, wares, side === "sells" ? "for sale" : CARRIED);
    if (side === "buys")
      return { action_type: "shop_sell", item_id, target: merchant, extra: { count } };
    return { action_type: "shop_buy", item_id, extra: { count, source: merchant } };
  };

const words =
  (action_type: "say" | "do"): Verb =>
  (action_text) => {
    if (action_text === "") throw new Misunderstood(`What do you want to ${action_type}?`);
    return { action_type, action_text };
  };

const VERBS = new Map<string, Verb>(
  Object.entries({
    say: words("say"),
    do: words("do"),
    go,
    goto: go,
    travel: go,
    take: shift("take"),
    get: shift("take"),
    "pick up": shift("take"),
    drop: shift("drop"),
    buy: trade("sells"),
    sell: trade("buys"),
    wear: dress("put_on"),
    "put on": dress("put_on"),
    remove: dress("take_off"),
    "take off": dress("take_off"),
    open: dress("state", "opened"),
    close: dress("state", "intact"),
    loosen: dress("state", "displaced"),
    use: (rest, { carried }) => ({ action_type: "use", item_id: find(rest, carried, CARRIED).id }),
    give(rest, here) {
      const [thing, taker] = split(rest, "to", here.carried);
      const item_id = find(thing, here.carried, CARRIED).id;
      if (taker === undefined) throw new Misunderstood("Give it to whom? Type: give THING to NAME");
      return { action_type: "give", item_id, target: person(taker, here) };
    },
  } satisfies Record<string, Verb>),
);

const SHORT = new Map<string, Request>(
  Object.entries({
    l: "look",
    i: "inventory",
    inv: "inventory",
    shops: "shop",
    "?": "help",
    q: "quit",
    exit: "quit",
  } as const),
);

export function commandOf(
  line: string,
  choices: readonly Choice[],
  surroundings: () => Surroundings,
): Action | { request: Request; about: string } {
  const text = line.replace(/\s+/g, " ");
  const [head, ...tail] = text.split(" ");
  const word = head.toLowerCase().replace(/^\//, "");
  const request = SHORT.get(word) ?? REQUESTS.find((it) => it === word);
  if (request && (tail.length === 0 || (request === "why" && tail.length === 1)))
    return { request, about: tail.join("") };

  const isNumber = /^\d+[.)]?$/.test(text);
  const choice = isNumber
    ? choices[Number.parseInt(text, 10) - 1]
    : choices.find(({ id, prompt }) => id === text || fold(prompt) === fold(text));
  if (choice?.disabled)
    throw new Misunderstood(`That way is locked. For the reason, type: why ${choice.id}`);
  if (choice) return { action_type: "choice", choice_id: choice.id };
  if (isNumber) throw new Misunderstood(`There is no choice ${text}.`);
  if (/^["“]./.test(text))
    return { action_type: "say", action_text: text.replace(/^["“]|["”]$/g, "") };
  if (DIRECTION.test(text)) return { action_type: "move", direction: text };

  const pair = VERBS.get(`${word} ${tail[0]?.toLowerCase()}`);
  const verb = pair ?? VERBS.get(word);
  if (verb) return verb(tail.slice(pair ? 1 : 0).join(" "), surroundings());
  // A lone word is more often a slip, or a choice that is not on offer, than a deed.
  if (tail.length > 0 || !/^[\w/-]+$/.test(text)) return { action_type: "do", action_text: text };
  const guess = nearest(word, [...REQUESTS, ...choices.map(({ id }) => id)]);
  const hint = `${guess ? `Did you mean ${guess}? ` : ""}For free text, start with say or do.`;
  throw new Misunderstood(`${quote(text)} is no command, and no choice on offer. ${hint}`);
}
