// Pokémon Showdown's simulator (@pkmn/sim) behind the engine interface. It keeps its own mutable
// battle and its own generator, so it is an engine that runs its own matches.
import { TeamGenerators } from "@pkmn/randoms";
import { Battle, type Side, Teams } from "@pkmn/sim";
import { loadEngine, type Match, type MatchSetup } from "@tickwork/combat-bots";
import { SplitMix64 } from "@tickwork/determinism";

const FORMAT = "gen9randombattle";
Teams.setGeneratorFactory(TeamGenerators);
const TEAMS = Array.from({ length: 6 }, (_, i) =>
  Teams.generate(FORMAT, { seed: `1,2,3,${i}` }).slice(0, 3),
);
const SETS = new Map(TEAMS.flat().map((set) => [set.species, set]));

/** A choice as the simulator reads it, such as "move surf" or "switch 2". Null is waiting. */
type Choice = string | null;

function choicesOf({ activeRequest: request, pokemon }: Side): Choice[] {
  if (!request || request.wait) return [null];
  const switches = pokemon.flatMap((each, i) =>
    each.isActive || each.fainted ? [] : `switch ${i + 1}`,
  );
  // Some effects ask for a choice that is no plain switch, and the simulator has a default for each.
  if (!("active" in request))
    return switches.length > 0 &&
      !("reviving" in request.side.pokemon[0] && request.side.pokemon[0].reviving)
      ? switches
      : ["default"];
  const [active] = pokemon;
  const moves = request.active[0].moves.flatMap(({ id, disabled }) =>
    disabled ? [] : `move ${id}`,
  );
  return active.maybeDisabled || moves.length === 0
    ? ["default"]
    : [...moves, ...(active.trapped || request.active[0].trapped ? [] : switches)];
}

/** Power, with the bonus for the user's own type and the chart. */
function forceOf(battle: Battle, side: Side, choice: Choice): number {
  if (!choice?.startsWith("move ")) return 0;
  const move = battle.dex.moves.get(choice.slice(5));
  const [user, foe] = [side.active[0], side.foe.active[0]];
  if (!battle.dex.getImmunity(move.type, foe)) return 0;
  return (
    move.basePower *
    (user.hasType(move.type) ? 1.5 : 1) *
    2 ** battle.dex.getEffectiveness(move.type, foe)
  );
}

function startMatch({ seed, snapshots }: MatchSetup<string[]>): Match<Choice, string[]> {
  const dice = ["bot:0", "bot:1", "battle"].map((label) => SplitMix64.stream(seed, label));
  const [p1, p2] = snapshots.map((ids, slot) => ({
    name: String(slot),
    team: Teams.pack(ids.flatMap((id) => SETS.get(id) ?? [])),
  }));
  const word = (): number => dice[2].bound(65_536);
  const battle = new Battle({
    formatid: FORMAT as never,
    seed: `${word()},${word()},${word()},${word()}`,
    p1,
    p2,
  });
  return {
    outcome: () =>
      battle.ended
        ? { winner: battle.winner === "0" ? 0 : battle.winner === "1" ? 1 : "draw", reason: "end" }
        : null,
    view: (slot) => battle.sides[slot].pokemon.map((each) => `${each.name} ${each.hp}`),
    legalMoves: (slot) => choicesOf(battle.sides[slot]),
    botMove(slot, level) {
      const side = battle.sides[slot];
      const choices = choicesOf(side);
      if (level === 1) return choices[dice[slot].bound(choices.length)];
      return choices.reduce((best, each) =>
        forceOf(battle, side, each) > forceOf(battle, side, best) ? each : best,
      );
    },
    play(choices) {
      for (const slot of [0, 1] as const) {
        if (!choicesOf(battle.sides[slot]).includes(choices[slot]))
          return {
            ok: false,
            code: "illegal_move",
            message: "Showdown does not allow this choice.",
            slot,
          };
      }
      battle.makeChoices(choices[0] ?? "", choices[1] ?? "");
      return { ok: true, value: { events: [] } };
    },
    // The simulator stamps each turn with the clock, which the conformance check would refuse.
    log: () => battle.log.filter((line) => !line.startsWith("|t:|")),
  };
}

export const showdown = loadEngine<string[], Choice>({
  name: "showdown",
  version: "0.10.11",
  nouns: { loadout: "team", part: "Pokémon" },
  parts: [...SETS.keys()],
  loadouts: TEAMS.map((team) => team.map(({ species }) => species)),
  bots: [{ rating: 800 }, { rating: 1100 }],
  moveId: (choice) => (choice?.startsWith("move ") ? choice.slice(5) : null),
  startMatch,
});
