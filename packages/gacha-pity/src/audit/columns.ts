import { didYouMean, foldName, ProblemError, quote } from "@tickwork/documents";

/** What exports call each column, best first. */
const NAMES = {
  player: "player playerid uid userid user accountid account username playername",
  tier: "tier rarity ranktype stars star rank grade quality",
  item: "item itemname name itemid result drop reward",
  featured: "featured isfeatured rateup pickup isup",
  sequence: "sequence seq pullnumber pullno pullindex pull",
  date: "timestamp datetime date pulledat createdat",
  time: "time",
};

export type Role = keyof typeof NAMES;
export type Columns = Partial<Record<Role, number>>;

export const ROLES = Object.keys(NAMES) as Role[];

export function requireRoles(named: Readonly<Record<string, string>>): void {
  for (const role of Object.keys(named).filter((each) => !Object.hasOwn(NAMES, each))) {
    const message = `A column is one of ${ROLES.join(", ")}, not ${quote(role)}.${didYouMean(role, ROLES)}`;
    throw new ProblemError({ code: "bad-option", message });
  }
}

/** The place of each column, if this row is the header. */
export function columnsOf(
  cells: readonly string[],
  named: Partial<Record<Role, string>>,
): Columns | undefined {
  const folded = cells.map(foldName);
  const taken = Object.values(named).map(foldName);
  const columns: Columns = {};
  for (const role of ROLES) {
    const given = named[role];
    const names =
      given === undefined
        ? NAMES[role].split(" ").filter((name) => !taken.includes(name))
        : [foldName(given)];
    const name = names.find((each) => folded.includes(each));
    if (name !== undefined) columns[role] = folded.indexOf(name);
    else if (given !== undefined) return undefined;
  }
  return (columns.tier ?? columns.item) === undefined ? undefined : columns;
}
