import type { EngineSummary, Rate, Verdict } from "@tickwork/combat-bots";
import { bold, type Cell, count, dim, type Line, percent, table } from "../shell/text.ts";

/** In percentage points. */
function shift({ rate, before }: Rate): string {
  if (before === null) return "new";
  const points = (100 * Math.abs(rate - before)).toFixed(1);
  return Number(points) === 0 ? "" : `${rate > before ? "+" : "-"}${points}`;
}

function verdictRow({ gate, what, unit, value, before, relation, limit, pass }: Verdict): Cell[] {
  const isRate = unit === "rate";
  const countShift = before === value ? "" : `was ${before}`;
  return [
    pass ? "pass" : "FAIL",
    gate,
    what,
    isRate ? percent(value, 2) : value,
    `${relation} ${isRate ? percent(limit, 0) : limit}`,
    isRate || before === null ? shift({ rate: value, before }) : countShift,
  ];
}

/** One engine's tables. `compared` adds the change from the report on file. */
export function summaryLines(summary: EngineSummary, top: number, compared: boolean): Line[] {
  const { engine, matches, verdicts, loadouts, members, untried, firstSlot, draws } = summary;
  const [loadout, member] = engine === "duel" ? ["team", "species"] : ["deck", "card"];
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
      [`${title} ${loadout}s`, "win rate", "Nash"],
      list.map((each) => [
        each.ids.join(" "),
        percent(each.rate, 1),
        each.inSupport ? "yes" : "",
        shift(each),
      ]),
      [0],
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
      [member, "win rate", `${loadout}s`, "in Nash"],
      members.map((each) => [
        each.id,
        percent(each.rate, 1),
        each.loadouts,
        each.inSupport,
        shift(each),
      ]),
      [0],
    ),
    ...(untried.length > 0 ? [`In no ${loadout}, and so not tried: ${untried.join(", ")}.`] : []),
    `The first slot takes ${noted(firstSlot)} of the wins. Draws are ${noted(draws)} of the matches.`,
    ...summary.advice.map(dim),
    "",
  ];
}
