import type {
  Choice,
  HiddenChoice,
  Passage,
  StateSummary,
  Status,
  Surroundings,
} from "@tickwork/turn-pipeline";
import { bold, dim, type Line, number, table } from "../../shell/text.ts";

const money = ({ economy }: StateSummary, amount: number): string =>
  `${economy?.symbol ?? ""}${amount.toFixed(2)}`;

const amountOf = ({ name, count }: { name: string; count: number }): string =>
  count > 1 ? `${name} x${number(count)}` : name;

function linesOf({ kind, text }: Passage): Line[] {
  if (kind === "title") return ["", bold(`— ${text} —`)];
  if (kind === "end") return ["", bold(text)];
  if (kind === "changes") return [{ style: "green", text: `(${text})` }];
  return kind === "notice" ? [{ style: "yellow", text }] : [text];
}

export function passageLines(passages: readonly Passage[]): Line[] {
  const lines = passages.flatMap((it, i) =>
    it.kind === "story" && passages[i - 1]?.kind === "story" ? ["", ...linesOf(it)] : linesOf(it),
  );
  return lines[0] === "" ? lines.slice(1) : lines;
}

export function choiceLines(choices: readonly Choice[]): Line[] {
  if (choices.length === 0)
    return [dim("No choice is on offer. Type help for what else you can do.")];
  return choices.map(({ prompt, disabled, metadata }, i) => {
    const text = `${`${i + 1}`.padStart(3)}. ${prompt.trim()}${metadata ? ` (${metadata.direction})` : ""}`;
    return disabled ? dim(`${text}, locked`) : text;
  });
}

export function statusLines({ where, people, flags }: Status): Line[] {
  return [
    dim(where),
    ...people.map(
      ({ name, meters, modifiers }) =>
        `${name}: ${[...meters.map((it) => `${it.name} ${it.text}`), ...modifiers].join(", ")}`,
    ),
    ...flags.map(({ label, text }) => `${label}: ${text}`),
  ];
}

export function inventoryLines({ carried }: Surroundings): Line[] {
  if (carried.length === 0) return ["You have nothing."];
  const rows = carried.map((it) => [
    amountOf(it) + (it.worn ? " (worn)" : ""),
    it.description.trim(),
  ]);
  return table(["You have", ""], rows, [0, 1]);
}

export function shopLines(summary: StateSummary, here: Surroundings): Line[] {
  if (here.shops.length === 0) return ["There is no shop here."];
  const purse = summary.meters.player.money;
  const lists = here.shops.flatMap(({ name, closed, sells, buys }): Line[] => {
    const wares = sells.map((it) => [
      it.name + (it.locked ? " (locked)" : ""),
      money(summary, it.price),
      it.count,
      it.description.trim(),
    ]);
    const offers = buys
      .filter(({ price }) => price > 0)
      .map((it) => `${it.name} ${money(summary, it.price)}`);
    return [
      ...(wares.length > 0
        ? table([name, "price", "left", ""], wares, [0, 3])
        : [closed ?? `${name} is sold out.`]),
      ...(offers.length > 0 ? [`It would pay: ${offers.join(", ")}.`] : []),
    ];
  });
  return [...lists, ...(purse ? [`You have ${money(summary, purse.value)}.`] : [])];
}

export function mapLines({ places }: Surroundings): Line[] {
  if (places.length === 0) return ["You know of nowhere else to go."];
  const rows = places.map(({ name, zone, locked, methods }) => [
    name,
    zone,
    locked ? "locked" : methods ? `by ${methods.join(" or ")}` : "",
  ]);
  return table(["Place", "in", ""], rows, [0, 1, 2]);
}

export function whyLines(hidden: readonly HiddenChoice[]): Line[] {
  return hidden.flatMap(({ id, prompt, reason, clauses }) => [
    bold(`${prompt.trim()} [${id}]`),
    `  ${reason}`,
    ...clauses.flatMap(({ text, holds, values, fault }) => [
      `  ${holds ? "true " : "false"}  ${text.trim().replace(/\s*\n\s*/g, " ")}`,
      ...values
        .filter((it) => it.text !== text.trim() || typeof it.value !== "boolean")
        .map((it) => dim(`           ${it.text} is ${JSON.stringify(it.value)}`)),
      ...(fault === null ? [] : [`           ${fault}`]),
    ]),
  ]);
}
