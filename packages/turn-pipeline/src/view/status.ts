// The state in words, for any client's status display.
import { own } from "../collections.ts";
import { PLAYER } from "../content/characters.ts";
import type { Game } from "../content/game.ts";
import { scalarText } from "../expression/template.ts";
import { thresholdOf } from "../rules/meters.ts";
import { moneyText } from "../rules/money.ts";
import type { State } from "../state/state.ts";
import type { StateSummary } from "../steps/14-build-summary.ts";
import { goodsIn, type Named, summaryOf } from "./view.ts";

type MeterSummary = StateSummary["meters"][string][string];

export interface Status {
  /** The place, the time and who is there, in one line. */
  readonly where: string;
  /** Those present who have something to show. */
  readonly people: readonly (Named & {
    /** `text` is the value in the meter's format, with its threshold's label. */
    readonly meters: readonly (Named & MeterSummary & { readonly text: string })[];
    readonly modifiers: readonly string[];
  })[];
  readonly flags: readonly { readonly label: string; readonly text: string }[];
}

const wordsOf = (id: string): string => id.replaceAll("_", " ");

function amountText(game: Game, format: string | null, value: number): string {
  if (format === "currency") return moneyText(game, value);
  const shown = format === "integer" ? Math.round(value) : Math.round(100 * value) / 100;
  return format === "percent" ? `${shown}%` : `${shown}`;
}

export function statusOf(game: Game, state: State): Status {
  const { time, location, meters, modifiers, flags } = summaryOf(game, state);
  const present = state.present.map((id) => game.characters.at(id));
  const others = present.filter(({ id }) => id !== PLAYER).map(({ name }) => name);
  const company = others.length > 0 ? [`with ${others.join(", ")}`] : [];
  const people = present.map((character) => ({
    id: character.id,
    name: character.name,
    meters: Object.entries(meters[character.id]).map(([id, meter]) => {
      const label = thresholdOf(character.meters.get(id), meter.value);
      const text = amountText(game, meter.format, meter.value) + (label ? ` (${label})` : "");
      return { id, name: wordsOf(id), ...meter, text };
    }),
    modifiers: (own(modifiers, character.id) ?? []).map(wordsOf),
  }));
  return {
    where: [location.name, `${time.weekday} ${time.time_hhmm}, day ${time.day}`, ...company].join(
      " · ",
    ),
    people: people.filter((it) => it.meters.length + it.modifiers.length > 0),
    flags: Object.values(flags)
      .filter(({ visible }) => visible)
      .map(({ label, value }) => ({ label, text: scalarText(value) })),
  };
}

/** What a turn changed that the player can see, such as "Pip's trust +5". */
export function changesBetween(game: Game, before: State, after: State): string[] {
  const [old, now] = [before, after].map((state) => summaryOf(game, state));
  const signed = (change: number, format: string | null = null): string =>
    (change > 0 ? "+" : "-") +
    amountText(game, format === "integer" ? null : format, Math.abs(change));
  const changes: string[] = [];
  for (const who of new Set([...before.present, ...after.present])) {
    const whose = who === PLAYER ? "" : `${game.characters.at(who).name}'s `;
    for (const [id, { value, format }] of Object.entries(now.meters[who])) {
      const change = value - (own(old.meters[who], id)?.value ?? value);
      if (Math.abs(change) >= 0.005)
        changes.push(`${whose}${wordsOf(id)} ${signed(change, format)}`);
    }
  }
  const counts = new Map<{ name: string }, number>();
  for (const [state, sign] of [
    [after, 1],
    [before, -1],
  ] as const)
    for (const { thing, count } of goodsIn(game, state.characters[PLAYER].inventory))
      counts.set(thing, (counts.get(thing) ?? 0) + sign * count);
  for (const [{ name }, change] of counts)
    if (change !== 0) changes.push(`${name} ${signed(change)}`);
  const [had, has] = [old, now].map(({ modifiers }) => modifiers[PLAYER] ?? []);
  return [
    ...changes,
    ...has.filter((id) => !had.includes(id)).map((id) => `now ${wordsOf(id)}`),
    ...had.filter((id) => !has.includes(id)).map((id) => `no longer ${wordsOf(id)}`),
  ];
}
