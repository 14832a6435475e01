// The duel and the lane, behind the interface.
import {
  type BattleError,
  type Care,
  type Catalog,
  type DuelAction,
  type DuelEvent,
  type DuelSnapshot,
  type DuelView,
  displayName,
  type Engine,
  type LaneSnapshot,
  type LaneView,
  type Log,
  logHash,
  type Outcome,
  outcomeOf,
  type Pair,
  type Play,
  type Slot,
  snapshotProblems,
  startDuel,
  startLane,
} from "@tickwork/combat-engines";
import {
  armyOf,
  chancesOf,
  DECK_SIZE,
  DuelBattle,
  DuelRecorder,
  type Entrant,
  illegalActionText,
  LaneBattle,
  type LaneCards,
  LIST_SCHEMAS,
  SNAPSHOT_SCHEMAS,
  type Species,
  TEAM_SIZE,
} from "@tickwork/combat-engines/internal";
import { type Path, ProblemError, validate } from "@tickwork/documents";
import { duelBot, duelPolicy } from "../duel/bot.ts";
import { laneBot, lanePolicy } from "../lane-bot.ts";
import { botPlayer, boundFor, manifestOf } from "../manifest.ts";
import { replayWithBots } from "../match.ts";
import type { BattleEngine, MatchSetup, MoveListener, Replayed, Step } from "./interface.ts";

/** A catalog with its duel and lane, or an engine of your own. */
export type Game = Catalog | BattleEngine;

export const isEngine = (game: Game): game is BattleEngine => "playBots" in game;

const BEST_CARE: Care = { pet_trust_ppm: 1_000_000, soul: 100 };

/** `care` goes to the pets that `snapshotOf` makes. Throws a ProblemError if the catalog lacks the engine. */
export function builtInEngine(catalog: Catalog, name: Engine, care = BEST_CARE): BattleEngine {
  manifestOf(catalog, name);
  return name === "duel" ? duelEngine(catalog, care) : laneEngine(catalog, care);
}

/** The duel and the lane fail in the shape of their wire format. The interface has a `Result`. */
function refusalOf(name: Engine, error: BattleError): Extract<Replayed, { ok: false }> {
  const { detail: code, at, slot } = error;
  const message =
    error.category === "illegal_action"
      ? illegalActionText(name, error)
      : `This is not valid input for a ${name}.`;
  return { ok: false, code, message, at, slot };
}

function stepOf(
  name: Engine,
  played: { ok: { events: unknown[] } } | { error: BattleError },
): Step {
  return "ok" in played ? { ok: true, value: played.ok } : refusalOf(name, played.error);
}

function common<Snapshot>(catalog: Catalog, name: Engine) {
  return {
    name,
    version: null,
    catalog: catalog.data,
    stored: catalog.data,
    hash: catalog.hash,
    bots: catalog.data[name]?.bots ?? [],
    payout: catalog.data.payout,
    moveName: (id: string): string => displayName(catalog, "move", id),
    logHash: (log: unknown): string => logHash(log as Log),
    loadList: (list: readonly unknown[]): readonly unknown[] =>
      validate(LIST_SCHEMAS[name], list, { code: "invalid_request", path: ["list"] }),
    loadSnapshot(value: unknown, path?: Path): Snapshot {
      const problems = snapshotProblems(catalog, name, value, path);
      if (problems.length > 0) throw new ProblemError(problems);
      return SNAPSHOT_SCHEMAS[name].parse(value) as Snapshot;
    },
    replay(
      { seed, snapshots, players }: MatchSetup,
      level: number,
      list: readonly unknown[],
    ): Replayed {
      const result = replayWithBots(catalog, {
        v: 1,
        engine: name,
        seed: String(seed),
        catalog_hash: catalog.hash,
        players: players ?? [{ bot: false }, botPlayer(level)],
        inputs: { snapshots, lists: [list, []] },
      });
      if ("error" in result) return refusalOf(name, result.error);
      const { log } = result.ok;
      return { ok: true, value: { winner: outcomeOf(log).winner, lists: log.inputs.lists, log } };
    },
  };
}

/** Makes each slot's bot of a level when it is first needed. A duel bot remembers whom it faces. */
function botsBySlot<Bot>(create: (level: number) => Bot): (slot: Slot, level: number) => Bot {
  const made: Pair<Bot[]> = [[], []];
  return (slot, level) => {
    made[slot][level] ??= create(level);
    return made[slot][level];
  };
}

function duelEngine(
  catalog: Catalog,
  care: Care,
): BattleEngine<DuelSnapshot, DuelAction, DuelView> {
  const roster = catalog.species as ReadonlyMap<string, Species>;
  const policyOf = botsBySlot((level) => duelPolicy(catalog, level));
  const entrantOf = (id: string, its: Care): Entrant => {
    const { disobeyPpm, critPpm } = chancesOf(catalog.data.care, its);
    return { species: roster.get(id) as Species, disobeyPpm, critPpm };
  };
  // The gates use the same few pets millions of times, so those are made once.
  const pets = new Map(Array.from(roster.keys(), (species) => [species, entrantOf(species, care)]));
  const enter = ({ species, care: its }: DuelSnapshot["team"][number]): Entrant =>
    (its === care && pets.get(species)) || entrantOf(species, its);

  return {
    ...common<DuelSnapshot>(catalog, "duel"),
    nouns: { loadout: "team", part: "species", step: "round" },
    parts: Array.from(roster.values(), ({ id, name, moves }) => ({
      id,
      name,
      moves: moves.map((move) => move.id),
    })),
    loadouts: TEAM_SIZE,
    ordered: true,
    snapshotOf: (ids) => ({ v: 1, team: ids.map((species) => ({ species, care })) }),
    start(setup) {
      const duel = startDuel(catalog, setup);
      const draws = [boundFor(setup.seed, 0), boundFor(setup.seed, 1)];
      const botOf = botsBySlot((level) => duelBot(catalog, level));
      return {
        ...duel,
        play: (moves) => stepOf("duel", duel.play(moves)),
        legalMoves: duel.legalActions,
        botMove: (slot, level) => botOf(slot, level)(duel.view(slot), draws[slot]),
      };
    },
    playBots({ seed, snapshots }, levels, onMove) {
      const recorder = onMove ? new DuelRecorder() : null;
      const teams = [snapshots[0].team.map(enter), snapshots[1].team.map(enter)] as const;
      const battle = new DuelBattle(seed, teams, recorder);
      const bot0 = policyOf(0, levels[0]);
      const bot1 = policyOf(1, levels[1]);
      const bound0 = boundFor(seed, 0);
      const bound1 = boundFor(seed, 1);
      battle.run(
        (view) => bot0(view, bound0),
        (view) => bot1(view, bound1),
      );
      if (onMove && recorder) tellMoves(recorder.events, onMove);
      return battle.outcome as Outcome;
    },
  };
}

/** A move's weight is the hp that it takes or restores. A move that does neither gets the mean weight. */
function tellMoves(events: readonly DuelEvent[], onMove: MoveListener): void {
  const uses: { slot: Slot; move: string; hp: number | null }[] = [];
  for (const event of events) {
    if (event.type === "moved") uses.push({ slot: event.slot, move: event.move, hp: null });
    if (event.type === "damaged" || event.type === "healed")
      uses[uses.length - 1].hp = event.amount;
  }
  const amounts = uses.flatMap(({ hp }) => hp ?? []);
  const mean = amounts.length === 0 ? 1 : amounts.reduce((sum, hp) => sum + hp) / amounts.length;
  for (const { slot, move, hp } of uses) onMove(slot, move, hp ?? mean);
}

function laneEngine(
  catalog: Catalog,
  care: Care,
): BattleEngine<LaneSnapshot, readonly Play[], LaneView> {
  const rules = catalog.lane as LaneCards;
  const cards = [...rules.cards.values()];
  const policyOf = botsBySlot((level) => lanePolicy(catalog, level));
  return {
    ...common<LaneSnapshot>(catalog, "lane"),
    nouns: { loadout: "deck", part: "card", step: "tick" },
    parts: cards.map(({ id, name }) => ({ id, name })),
    loadouts: DECK_SIZE,
    ordered: false,
    decisive: {
      reason: "core_destroyed",
      bypass: cards.flatMap(({ id, bypass }) => (bypass ? id : [])),
    },
    snapshotOf: (ids) => ({ v: 1, deck: [...ids], care }),
    start(setup) {
      const lane = startLane(catalog, setup);
      const botOf = botsBySlot((level) => laneBot(catalog, level));
      return {
        ...lane,
        play: (moves) => stepOf("lane", lane.play(moves)),
        botMove: (slot, level) => botOf(slot, level)(lane.view(slot)),
        list: () => lane.save().input.inputs.lists[0],
      };
    },
    playBots({ seed, snapshots }, levels) {
      const armies = [armyOf(catalog, snapshots[0]), armyOf(catalog, snapshots[1])] as const;
      const battle = new LaneBattle(rules, seed, armies, null);
      battle.run(policyOf(0, levels[0]), policyOf(1, levels[1]));
      return battle.outcome as Outcome;
    },
  };
}
