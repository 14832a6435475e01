import { type ReactNode, useId, useState } from "react";
import { number } from "./format.ts";

export function Page(props: {
  kind: string;
  title: string;
  lead: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <main>
      <title>{`${props.title} · Tickwork`}</title>
      <header>
        <p className="kind">Tickwork · {props.kind}</p>
        <h1>{props.title}</h1>
        <p className="lead">{props.lead}</p>
      </header>
      {props.children}
    </main>
  );
}

interface CardProps {
  readonly title: string;
  readonly note?: ReactNode;
  /** Controls beside the title. */
  readonly tools?: ReactNode;
  readonly busy?: boolean;
  readonly children: ReactNode;
}

export function Card({ title, note, tools, busy = false, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id} aria-busy={busy}>
      <div className="card-head">
        <div>
          <h2 id={id}>{title}</h2>
          {note && <p className="note">{note}</p>}
        </div>
        {tools && <div className="fields">{tools}</div>}
      </div>
      <div className="card-body">{children}</div>
    </section>
  );
}

/** Headline figures. */
export function Figures({
  items,
}: {
  items: readonly (readonly [name: string, value: string])[];
}): ReactNode {
  return (
    <dl className="figures">
      {items.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const MARKS = { good: "✓", bad: "✗", doubt: "△" };

/** A verdict, told by its mark and words as well as its colour. */
export function Badge({
  tone,
  children,
}: {
  tone: keyof typeof MARKS;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={`badge ${tone}`}>
      {MARKS[tone]} {children}
    </span>
  );
}

interface TableProps {
  readonly name: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly ReactNode[])[];
  /** Columns go right, except these. */
  readonly left?: readonly number[];
  readonly rowsAtFirst?: number;
  /** On a phone, each row wraps and its cells are labelled, so that no column is off screen. */
  readonly wraps?: boolean;
}

export function Table({
  name,
  header,
  rows,
  left = [0],
  rowsAtFirst = 30,
  wraps,
}: TableProps): ReactNode {
  const [shown, setShown] = useState(rowsAtFirst);
  const side = (column: number): string | undefined => (left.includes(column) ? "left" : undefined);
  return (
    <div className="scroll">
      <table aria-label={name} className={wraps ? "wraps" : undefined}>
        <thead>
          <tr>
            {numbered(header).map(([column, text]) => (
              <th key={column} className={side(column)}>
                {text}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {numbered(rows.slice(0, shown)).map(([row, cells]) => (
            <tr key={row}>
              {numbered(cells).map(([column, cell]) => (
                <td key={column} className={side(column)} data-label={header[column]}>
                  {typeof cell === "number" ? number(cell) : cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button type="button" onClick={() => setShown(10 * shown)}>
          Show more of the {number(rows.length)} rows
        </button>
      )}
    </div>
  );
}

/** For lists whose items have no identity but their place. */
export function numbered<Item>(items: readonly Item[]): [number, Item][] {
  return [...items.entries()];
}
