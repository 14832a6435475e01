import {
  type Curves,
  estimateText,
  type Forecast,
  forecast,
  marginText,
} from "@tickwork/loop-state";
import type { Command } from "commander";
import { CSV_OUTPUT, example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import {
  bold,
  type Cell,
  count,
  dim,
  type Line,
  number,
  percent,
  sparkline,
  table,
} from "../shell/text.ts";
import { answerText, finite, noteLines } from "./estimates.ts";
import { LoadedModel } from "./model.ts";
import { addSamplingOptions, type SamplingOptions, TRACK, trackedIds } from "./options.ts";

interface Options extends SamplingOptions {
  readonly track?: string[];
}

export function defineForecast(loop: Command): void {
  addSamplingOptions(loop.command("forecast"))
    .description("add up the cohorts of installs: active players, revenue, retention and LTV")
    .argument("<file>", "the model")
    .addOption(TRACK)
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example("loop forecast examples/loop/launch.yaml --track revenue --runs 20000"),
    )
    .action(runForecast);
}

async function runForecast(file: string, options: Options): Promise<void> {
  const model = new LoadedModel(file, options);
  const pools = options.track
    ? trackedIds(options.track, model.graph.pools, "Pool")
    : model.usualPools().map(({ id }) => id);
  const result = await model.sample((settings) => forecast(model.graph, { ...settings, pools }));
  model.writePage([{ kind: "forecast", question: { pools }, answer: result }]);
  present(options, {
    json: () => result,
    csv: () => forecastRows(result),
    text: () => forecastLines(result),
  });
}

interface Curve {
  readonly title: string;
  read(curves: Curves): readonly number[];
}

function curvesOf({ pools }: Forecast): { byCalendar: Curve[]; byAge: Curve[] } {
  return {
    byCalendar: [
      { title: "active", read: ({ active }) => active },
      ...pools.flatMap((id) =>
        (["gained", "spent"] as const).map(
          (side): Curve => ({ title: `${id} ${side}`, read: (curves) => curves[side][id] }),
        ),
      ),
    ],
    byAge: [
      { title: "retention", read: ({ retention }) => retention },
      ...pools.map((id): Curve => ({ title: `${id} LTV`, read: ({ ltv }) => ltv[id] })),
    ],
  };
}

function* forecastRows(result: Forecast): Iterable<Cell[]> {
  const { byCalendar, byAge } = curvesOf(result);
  const curves = [...byCalendar, ...byAge];
  yield [
    "step",
    "installs",
    ...curves.flatMap(({ title }) => [title, `${title} low`, `${title} high`]),
  ];
  for (const [step, installs] of result.installs.entries())
    yield [
      step,
      installs,
      ...curves.flatMap(({ read }) =>
        [result, result.low, result.high].map((end) => finite(read(end)[step])),
      ),
    ];
}

const SPARKLINE_WIDTH = 40;

/** The first few, the ages that retention is quoted at, and then about ten more. */
function stepsShown({ config: { steps }, time }: Forecast): number[] {
  const day = Math.max(1, Math.round(time.units.day ?? 1));
  const stride = day * Math.ceil(steps / day / 6);
  const usual = [1, 2, 3, 7, 14, 30].map((days) => days * day);
  const even = Array.from({ length: Math.floor(steps / stride) }, (_, i) => (i + 1) * stride);
  return [...new Set([1, ...usual, ...even, steps])]
    .filter((step) => step <= steps)
    .sort((a, b) => a - b);
}

function forecastLines(result: Forecast): Line[] {
  const { low, high, total, pools, time, installs, config } = result;
  const all = curvesOf(result);
  const [byCalendar, byAge] = [all.byCalendar, all.byAge].map((curves) =>
    curves.filter(({ read }, i) => i === 0 || read(result).some((value) => value !== 0)),
  );
  const cell = ({ title, read }: Curve, step: number): string => {
    const [value, least, most] = [result, low, high].map((end) => read(end)[step]);
    const margin = Math.max(value - least, most - value);
    if (title !== "retention") return marginText(value, margin);
    return percent(value) + (margin > 0 ? ` ±${percent(margin)}` : "");
  };
  const shown = stepsShown(result);
  const width = Math.min(SPARKLINE_WIDTH, config.steps);
  const shape = ({ read }: Curve): string =>
    sparkline(
      Array.from(
        { length: width },
        (_, i) => read(result)[Math.ceil(((i + 1) * config.steps) / width)],
      ),
    );
  return [
    answerText(result),
    "",
    ...table(
      [`from ${count(total.installs, "install")}`, "gained", "spent"],
      pools.map((id) => [
        id,
        ...[total.gained[id], total.spent[id]].map((each) =>
          each.high === 0 ? "0" : estimateText(each),
        ),
      ]),
    ),
    "",
    bold("By the calendar"),
    ...table(
      [time.step, "installs", ...byCalendar.map(({ title }) => title)],
      shown.map((step) => [step, installs[step], ...byCalendar.map((curve) => cell(curve, step))]),
      [],
    ),
    "",
    bold(`By age, for one install. The ${time.step} of the install is 1.`),
    ...table(
      [time.step, ...byAge.map(({ title }) => title)],
      shown.map((step) => [step, ...byAge.map((curve) => cell(curve, step))]),
      [],
    ),
    "",
    ...table(
      ["curve", `${time.step} 1 to ${number(config.steps)}`],
      [...byCalendar, ...byAge].map((curve) => [curve.title, shape(curve)]),
      [0, 1],
    ),
    ...(shown.length < config.steps ? ["", dim("--csv, --json and --html give every step.")] : []),
    ...noteLines(result),
  ];
}
