import { type Diff, type Difference, type Estimate, valueText } from "@tickwork/loop-state";
import type { ReactNode } from "react";
import { signed } from "../ui/format.ts";
import { Table } from "../ui/layout.tsx";

function changeText(value: number, { isChance }: Estimate): string {
  if (!Number.isFinite(value)) return "–";
  return isChance ? `${signed(100 * value, 4)} points` : signed(value, 4);
}

/** The change and its interval, against a line at zero. Each metric has its own scale. */
function Whisker({ change: { value, low, high } }: Difference): ReactNode {
  if (!Number.isFinite(high - low)) return null;
  const reach = Math.max(Math.abs(low), Math.abs(high)) || 1;
  const x = (each: number): number => 110 + (100 * each) / reach;
  return (
    <svg className="whisker" width="220" height="22" aria-hidden="true">
      <path className="zero" d="M110 0V22" />
      <path className="bar" d={`M110 11H${x(value)}`} />
      <path d={`M${x(low)} 4V18M${x(low)} 11H${x(high)}M${x(high)} 4V18`} />
    </svg>
  );
}

function rowOf(difference: Difference, titles: ReadonlyMap<string, string>): ReactNode[] {
  const { metric, before, after, change } = difference;
  const { value, low, high, method } = change;
  const verdict =
    low > 0 ? "▲ higher" : high < 0 ? "▼ lower" : low === high ? "the same" : "not clear";
  const interval = Number.isFinite(high - low)
    ? `${changeText(low, change)} to ${changeText(high, change)}`
    : "";
  return [
    <>
      {titles.get(metric) ?? metric}
      {Number.isFinite(value) && <p className="note">{verdict}</p>}
    </>,
    valueText(before.value, before),
    valueText(after.value, after),
    changeText(value, change),
    method === "exact" ? "exact" : interval,
    <Whisker key="whisker" {...difference} />,
  ];
}

export function DiffView({
  diff,
  file,
  titles,
}: {
  diff: Diff;
  file: string;
  titles: ReadonlyMap<string, string>;
}): ReactNode {
  const shown = (value: unknown): string => (value === undefined ? "" : String(value));
  const changes = diff.changes.map(({ element, id, change, field, before, after }) => [
    `${element} ${id}`,
    field ?? change,
    shown(before),
    shown(after),
  ]);
  return (
    <>
      <p>
        “Before” is {file}, and “after” is the model as it is here. Each pair of runs has the same
        luck.
      </p>
      <Table
        name="Paired differences"
        header={["metric", "before", "after", "change", "95% interval", ""]}
        rows={diff.differences.map((each) => rowOf(each, titles))}
        left={[0, 5]}
      />
      <h3>What changed</h3>
      {diff.isSame ? (
        <p>Nothing that can change a number differs.</p>
      ) : (
        <Table
          name="Changes"
          header={["where", "what", "before", "after"]}
          rows={changes}
          left={[0, 1, 2, 3]}
        />
      )}
    </>
  );
}
