import { didYouMean, foldName, ProblemError, quote } from "@tickwork/documents";
import { HEADINGS, LAYOUTS, type Layout, type Role, wordsOf } from "./layouts.ts";

export type Columns = Partial<Record<Role, number>>;
/** The heading that a user gave each role. An empty one says that no column has it. */
export type Named = Partial<Record<Role, string>>;

export interface Header {
  readonly cells: readonly string[];
  readonly columns: Columns;
  readonly layout?: Layout;
}

export const ROLES = Object.keys(HEADINGS) as Role[];

export function requireRoles(named: Readonly<Record<string, string>>): void {
  for (const role of Object.keys(named).filter((each) => !Object.hasOwn(HEADINGS, each))) {
    const message = `A column is one of ${ROLES.join(", ")}, not ${quote(role)}.${didYouMean(role, ROLES)}`;
    throw new ProblemError({ code: "bad-option", message });
  }
}

/** Less a remark, as in `Time (UTC+8)`, and the mark that makes a star an emoji. */
function foldHeading(heading: string): string {
  return foldName(heading).replace(/(?<=.)\([^(]*\)$|:$|\uFE0F/g, "");
}

/** The role of each cell, taken as a heading. */
export function rolesOf(cells: readonly string[], named: Named): Header {
  const folded = cells.map(foldHeading);
  const layout = LAYOUTS.find(({ marks }) => wordsOf(marks).some((mark) => folded.includes(mark)));
  const placeOf = (names: string[]): number =>
    folded.indexOf(names.find((name) => folded.includes(name)) ?? "\n");
  const givenPlace = (heading: string): number =>
    cells.includes(heading) ? cells.indexOf(heading) : placeOf([foldHeading(heading)]);
  const columns: Columns = {};
  const assign = (placeFor: (role: Role) => number): void => {
    for (const role of ROLES.filter((each) => columns[each] === undefined)) {
      const place = placeFor(role);
      if (place >= 0) columns[role] = place;
    }
  };
  assign((role) => (named[role] ? givenPlace(named[role]) : -1));
  const free = (role: Role, list?: string): string[] => {
    const taken = ROLES.filter((other) => other !== "banner" || role !== "pool").map(
      (other) => folded[columns[other] ?? -1],
    );
    return named[role] === undefined ? wordsOf(list).filter((name) => !taken.includes(name)) : [];
  };
  assign((role) => placeOf(free(role, layout?.headings?.[role])));
  assign((role) => placeOf(free(role, HEADINGS[role])));
  return { cells, columns, layout };
}

/** The row as a header, if it has every named column, and one of tiers or items. */
export function headerOf(cells: readonly string[], named: Named): Header | undefined {
  const header = rolesOf(cells, named);
  const { columns } = header;
  const lacksNamed = ROLES.some((role) => named[role] && columns[role] === undefined);
  return lacksNamed || (columns.tier ?? columns.item) === undefined ? undefined : header;
}
