import type { Choice, HiddenChoice, StateSummary, Surroundings } from "@tickwork/turn-pipeline";
import { bold, dim, type Line, number, signed, table } from "../../shell/text.ts";

type Meter = StateSummary["meters"][string][string];

const money = ({ economy }: StateSummary, amount: number): string =>
  `${economy?.symbol ?? ""}${amount.toFixed(2)}`;

const amountOf = ({ name, count }: { name: string; count: number }): string =>
  count > 1 ? `${name} x${number(count)}` : name;

function meterText(summary: StateSummary, { format, value }: Meter): string {
  if (format === "currency") return money(summary, value);
  return format === "percent" ? `${number(value, 4)}%` : number(format ? Math.round(value) : value);
}

export function whereLine({ time, location }: StateSummary, { people }: Surroundings): Line {
  const others = people.filter(({ id }) => id !== "player").map(({ name }) => name);
  const when = `${time.weekday} ${time.time_hhmm}, day ${time.day}`;
  return dim(
    [location.name, when, ...(others.length > 0 ? [`with ${others.join(", ")}`] : [])].join(" · "),
  );
}

export function choiceLines(choices: readonly Choice[]): Line[] {
  if (choices.length === 0)
    return [dim("No choice is on offer. Type help for what else you can do.")];
  return choices.map(({ prompt, disabled, metadata }, i) => {
    const text = `${`${i + 1}`.padStart(3)}. ${prompt.trim()}${metadata ? ` (${metadata.direction})` : ""}`;
    return disabled ? dim(`${text}, locked`) : text;
  });
}

export function placeLines({ location, ground, shops }: Surroundings): Line[] {
  return [
    ...(location.description ? [location.description.trim()] : []),
    ...(ground.length > 0 ? [`You could take: ${ground.map(amountOf).join(", ")}.`] : []),
    ...shops.map(({ name, closed }) => closed ?? `${name} is open. Type shop to see what it has.`),
  ];
}

export function peopleLines({ people }: Surroundings): Line[] {
  return people
    .filter(({ appearance }) => appearance.length > 0)
    .map(({ name, appearance }) => `${name}: ${appearance.map((it) => it.trim()).join(" ")}`);
}

export interface Snapshot {
  readonly summary: StateSummary;
  readonly here: Surroundings;
}

/** What a turn changed that the player can see. */
export function changeLines(before: Snapshot, { summary, here }: Snapshot): Line[] {
  const changes: string[] = [];
  for (const { id: who, name } of new Map(
    [...before.here.people, ...here.people].map((it) => [it.id, it]),
  ).values()) {
    const old = new Map(Object.entries(before.summary.meters[who]));
    for (const [id, { value }] of Object.entries(summary.meters[who])) {
      const change = value - (old.get(id)?.value ?? value);
      if (change !== 0)
        changes.push(`${who === "player" ? "" : `${name}'s `}${id} ${signed(change, 4)}`);
    }
  }
  const counts = new Map<string, number>();
  for (const { name, count } of here.carried) counts.set(name, (counts.get(name) ?? 0) + count);
  for (const { name, count } of before.here.carried)
    counts.set(name, (counts.get(name) ?? 0) - count);
  for (const [name, change] of counts)
    if (change !== 0) changes.push(`${name} ${signed(change, 4)}`);
  const [had, has] = [before.summary, summary].map(({ modifiers }) => modifiers.player ?? []);
  changes.push(...has.filter((id) => !had.includes(id)).map((id) => `now ${id}`));
  changes.push(...had.filter((id) => !has.includes(id)).map((id) => `no longer ${id}`));
  return changes.length > 0 ? [{ style: "green", text: `(${changes.join(", ")})` }] : [];
}

export function statusLines({ summary, here }: Snapshot): Line[] {
  const modifiers = new Map(Object.entries(summary.modifiers));
  const people = here.people.flatMap(({ id: who, name, labels }) => {
    const meters = Object.entries(summary.meters[who]).map(([id, meter]) => {
      const label = Object.hasOwn(labels, id) ? ` (${labels[id]})` : "";
      return `${id} ${meterText(summary, meter)}${label}`;
    });
    const facts = [...meters, ...(modifiers.get(who) ?? [])];
    return facts.length > 0 ? [`${name}: ${facts.join(", ")}`] : [];
  });
  const flags = Object.values(summary.flags)
    .filter(({ visible }) => visible)
    .map(
      ({ label, value }) => `${label}: ${value === true ? "yes" : value === false ? "no" : value}`,
    );
  return [whereLine(summary, here), ...people, ...flags];
}

export function inventoryLines({ carried }: Surroundings): Line[] {
  if (carried.length === 0) return ["You have nothing."];
  const rows = carried.map((it) => [
    amountOf(it) + (it.worn ? " (worn)" : ""),
    it.description.trim(),
  ]);
  return table(["You have", ""], rows, [0, 1]);
}

export function shopLines({ summary, here }: Snapshot): Line[] {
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
