import type { EngineSummary, Verdict } from "./summary.ts";

/** What to try first, for each gate that fails. */
export function adviceOn({
  engine,
  verdicts,
  loadouts,
  members,
  firstSlot,
}: Omit<EngineSummary, "advice">): string[] {
  const failed = verdicts.filter(({ pass }) => !pass);
  const fails = (gate: Verdict["gate"], relation?: Verdict["relation"]): boolean =>
    failed.some((each) => each.gate === gate && (relation ?? each.relation) === each.relation);
  const culprit = members.find(({ id }) => loadouts[0].ids.includes(id))?.id;
  const isFlat = loadouts[0].rate === 0.5;
  const levers = engine === "duel" ? "blunder_ppm further apart" : "more flags between them";
  return [
    fails("anti_nash") &&
      (isFlat
        ? "No loadout does better than any other: give them something to win and lose by."
        : `Start by weakening ${culprit}, or by strengthening ${members[members.length - 1].id}.`),
    fails("monotonic") && `A level is too close to the one below: set ${levers}.`,
    fails("decisive", "at least") && "Too few cores fall: strengthen the bypass cards.",
    fails("decisive", "under") && "Cores fall without bypass: strengthen the towers or buildings.",
    engine === "duel" &&
      firstSlot.rate > 0.6 &&
      "The first slot wins ties in speed: give each species its own spd.",
  ].filter((line) => line !== false);
}
