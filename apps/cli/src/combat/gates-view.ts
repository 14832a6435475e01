import {
  type EngineSummary,
  foundText,
  neededText,
  type Rate,
  type Verdict,
} from "@tickwork/combat-bots";
import { bold, type Cell, count, dim, type Line, percent, table } from "../shell/text.ts";

/** In percentage points. */
function shift({ rate, before }: Rate): string {
  if (before === null) return "new";
  const points = (100 * Math.abs(rate - before)).toFixed(1);
  return Number(points) === 0 ? "" : `${rate > before ? "+" : "-"}${points}`;
}

function verdictRow(verdict: Verdict): Cell[] {
  const { gate, what, unit, value, before, pass } = verdict;
  const countShift = before === value ? "" : `was ${before}`;
  const change = unit === "rate" || before === null ? shift({ rate: value, before }) : countShift;
  return [pass ? "pass" : "FAIL", gate, what, foundText(verdict), neededText(verdict), change];
}

/** One engine's tables. `compared` adds the change from the report on file. */
export function summaryLines(summary: EngineSummary, top: number, compared: boolean): Line[] {
  const { engine, matches, verdicts, loadouts, members, untried, firstSlot, draws } = summary;
  const { loadout, part } = summary.nouns;
  // The last cell of each row is its change.
  const grid = (header: string[], rows: Cell[][], left: number[]): Line[] => [
    ...(compared
      ? table([...header, "change"], rows, left)
      : table(
          header,
          rows.map((row) => row.slice(0, -1)),
          left,
        )),
    "",
  ];
  const ranked = (title: string, list: typeof loadouts): Line[] =>
    grid(
      [`${title} ${loadout}s`, "win rate", "in a mix", ""],
      list.map((each) => [
        each.name,
        percent(each.rate, 1),
        each.inSupport ? "yes" : "",
        each.faults.join("; "),
        shift(each),
      ]),
      [0, 3],
    );
  const noted = (each: Rate): string =>
    percent(each.rate, 1) + (compared && shift(each) ? ` (${shift(each)})` : "");
  const shown = Math.min(top, Math.floor(loadouts.length / 2));

  return [
    bold(
      `${engine.toUpperCase()}: ${count(loadouts.length, loadout)}, ${count(matches, "match", "matches")} at the top level`,
    ),
    "",
    ...grid(["", "gate", "test", "found", "needed"], verdicts.map(verdictRow), [0, 1, 2, 4]),
    ...ranked("strongest", loadouts.slice(0, shown)),
    ...ranked("weakest", loadouts.slice(-shown)),
    ...grid(
      [part, "win rate", `${loadout}s with it`, "of those, in a mix"],
      members.map((each) => [
        each.name,
        percent(each.rate, 1),
        each.loadouts,
        each.inSupport,
        shift(each),
      ]),
      [0],
    ),
    ...pairLines(summary, top),
    ...moveLines(summary, top),
    dim(`In a mix: used by some unbeatable mix of ${loadout}s, of any size.`),
    ...(untried.length > 0 ? [`In no ${loadout}, and so not tried: ${untried.join(", ")}.`] : []),
    `The first slot takes ${noted(firstSlot)} of the wins. Draws are ${noted(draws)} of the matches.`,
    ...summary.advice,
    "",
  ];
}

function pairLines({ pairs, nouns }: EngineSummary, top: number): Line[] {
  const header = ["strong together", "win rate", "with only one", `${nouns.loadout}s with both`];
  const rows = pairs
    .slice(0, top)
    .map(({ name, rate, alone, loadouts }) => [
      name,
      percent(rate, 1),
      percent(alone, 1),
      loadouts,
    ]);
  return rows.length > 0 ? [...table(header, rows), ""] : [];
}

function moveLines({ moves }: EngineSummary, top: number): Line[] {
  const rows = moves
    .slice(0, top)
    .map(({ name, rate, share }) => [name, percent(rate, 1), percent(share, 1)]);
  return rows.length > 0
    ? [...table(["moves behind the wins", "win rate", "share of play"], rows), ""]
    : [];
}
