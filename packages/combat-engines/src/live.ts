// Matches played a round or a tick at a time.
import { ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import type { Catalog } from "./catalog/load.ts";
import type { DuelState, DuelView } from "./duel/battle.ts";
import { type DuelEvent, DuelRecorder } from "./duel/recorder.ts";
import { type DuelAction, FORFEIT } from "./duel/species.ts";
import {
  actionSchema,
  type DuelInput,
  type DuelSnapshot,
  type Engine,
  type Input,
  type LaneInput,
  type LaneSnapshot,
  type Player,
  playSchema,
  readInput,
} from "./input.ts";
import type { LaneState } from "./lane/battle.ts";
import { type LaneView, TICKS } from "./lane/field.ts";
import { type LaneEvent, LaneRecorder, type Play } from "./lane/recorder.ts";
import { type DuelLog, type LaneLog, logOf } from "./log.ts";
import type { BattleError, IllegalAction, Outcome, Pair, Slot } from "./outcome.ts";
import { fromActions, fromPlacements, tickFault } from "./replay.ts";
import { readSeed, type Seed } from "./seed.ts";
import { setUpDuel, setUpLane } from "./setup.ts";

export interface Setup<Snapshot> {
  readonly seed: Seed;
  readonly snapshots: Pair<Snapshot>;
  /** Only recorded. Default: two people. */
  readonly players?: Pair<Player>;
}

/** A match in progress, as plain JSON. */
export interface SavedMatch<Of extends Input = Input> {
  readonly v: 1;
  readonly input: Of;
  /** The rounds or ticks played so far. */
  readonly steps: number;
}

export interface LiveMatch<Move, Event, View, State, Log> {
  /** Null until the match ends. */
  outcome(): Outcome | null;
  view(slot: Slot): View;
  /** The whole state, both queues included. */
  state(): State;
  /** Plays one round or tick. An error changes nothing. Throws once the match has ended. */
  play(moves: Pair<Move>): { ok: { events: Event[] } } | { error: BattleError };
  /** Null until the match ends. */
  log(): Log | null;
  save(): SavedMatch;
}

export interface LiveDuel extends LiveMatch<DuelAction, DuelEvent, DuelView, DuelState, DuelLog> {
  readonly engine: "duel";
  save(): SavedMatch<DuelInput>;
  legalActions(slot: Slot): DuelAction[];
}

export interface LiveLane
  extends LiveMatch<readonly Play[], LaneEvent, LaneView, LaneState, LaneLog> {
  readonly engine: "lane";
  save(): SavedMatch<LaneInput>;
}

type Resumed<Saved> =
  Saved extends SavedMatch<DuelInput>
    ? LiveDuel
    : Saved extends SavedMatch<LaneInput>
      ? LiveLane
      : LiveDuel | LiveLane;

/** Throws a ProblemError for a bad seed or snapshot. */
export function startDuel(catalog: Catalog, setup: Setup<DuelSnapshot>): LiveDuel {
  return resume(catalog, unplayed(catalog, "duel", setup), "duel");
}

/** Throws a ProblemError for a bad seed or snapshot. */
export function startLane(catalog: Catalog, setup: Setup<LaneSnapshot>): LiveLane {
  return resume(catalog, unplayed(catalog, "lane", setup), "lane");
}

const savedSchema = z.strictObject({
  v: z.literal(1),
  input: z.unknown(),
  steps: z.int().min(0).max(TICKS),
});

/**
 * Carries on from what `save` gave, by playing it again. With `engine`, the match must be of that
 * engine, and has its type. Throws a ProblemError if the save is damaged.
 */
export function resume(catalog: Catalog, saved: unknown, engine: "duel"): LiveDuel;
export function resume(catalog: Catalog, saved: unknown, engine: "lane"): LiveLane;
export function resume<Saved>(catalog: Catalog, saved: Saved): Resumed<Saved>;
export function resume(catalog: Catalog, saved: unknown, engine?: Engine): LiveDuel | LiveLane {
  const { input: value, steps } = validate(savedSchema, saved, { code: "bad-save" });
  const input = readInput(catalog, value);
  if (Array.isArray(input)) throw new ProblemError(input);
  if (engine !== undefined && input.engine !== engine) {
    const message = `This is a saved ${input.engine} match, not a ${engine} match.`;
    throw new ProblemError({ code: "bad-save", message });
  }
  return input.engine === "duel"
    ? liveDuel(catalog, input, steps)
    : liveLane(catalog, input, steps);
}

function unplayed(catalog: Catalog, engine: Engine, setup: Setup<unknown>): unknown {
  const { seed, snapshots, players = [{ bot: false }, { bot: false }] } = setup;
  const inputs = { snapshots, lists: [[], []] };
  const input = { v: 1, engine, seed: readSeed(seed), catalog_hash: catalog.hash, players, inputs };
  return { v: 1, input, steps: 0 };
}

const ACTIONS = z.tuple([actionSchema, actionSchema]);
const PLAYS = z.tuple([z.array(playSchema), z.array(playSchema)]);

function liveDuel(catalog: Catalog, input: DuelInput, steps: number): LiveDuel {
  const recorder = new DuelRecorder();
  const battle = setUpDuel(catalog, input, recorder);
  const [view0, view1] = battle.views;
  const [list0, list1] = input.inputs.lists.map(fromActions);
  const match = live(input, battle, recorder, steps, {
    schema: ACTIONS,
    again: () => battle.step(list0(view0), list1(view1)),
    step: ([action0, action1]) =>
      battle.step(
        view0.own.active.species.choiceOf(action0),
        view1.own.active.species.choiceOf(action1),
      ),
  });
  const legalActions = (slot: Slot): DuelAction[] => {
    const { species, stamina } = battle.views[slot].own.active;
    const choices = battle.outcome ? [] : [...species.affordable(stamina), FORFEIT];
    return choices.map((choice) => species.actionOf(choice));
  };
  return { ...match, engine: "duel", legalActions } as LiveDuel;
}

function liveLane(catalog: Catalog, input: LaneInput, steps: number): LiveLane {
  const recorder = new LaneRecorder();
  const battle = setUpLane(catalog, input, recorder);
  const { lists } = input.inputs;
  const [list0, list1] = lists.map(fromPlacements);
  if (tickFault(lists[0], 0) ?? tickFault(lists[1], 1)) throw damaged();
  const match = live(input, battle, recorder, steps, {
    schema: PLAYS,
    again: () => battle.step(list0(battle.views[0]), list1(battle.views[1])),
    step: ([plays0, plays1]) => battle.step(plays0, plays1),
  });
  return { ...match, engine: "lane" } as LiveLane;
}

interface Stepper<Move> {
  readonly schema: z.ZodType<Pair<Move>>;
  /** Plays the next saved round or tick. */
  again(): IllegalAction | null;
  step(moves: Pair<Move>): IllegalAction | null;
}

function damaged(): ProblemError {
  return new ProblemError({ code: "bad-save", message: "The saved moves do not play out." });
}

function live<Move, Event, View, State extends object>(
  input: Input,
  battle: { readonly outcome: Outcome | null; readonly views: Pair<View>; state(): State },
  recorder: { readonly events: Event[]; readonly lists: Pair<unknown[]> },
  saved: number,
  { schema, again, step }: Stepper<Move>,
): LiveMatch<Move, Event, View, State, unknown> {
  let steps = 0;
  for (; steps < saved; steps++) if (battle.outcome || again()) throw damaged();
  if (recorder.lists.some((list, slot) => list.length !== input.inputs.lists[slot].length)) {
    throw damaged();
  }
  return {
    outcome: () => battle.outcome,
    view: (slot) => battle.views[slot],
    state: () => battle.state(),
    play(moves) {
      if (battle.outcome) throw new ProblemError({ code: "ended", message: "The match is over." });
      if (!schema.safeParse(moves).success) {
        return { error: { category: "invalid_input", detail: "shape", at: null, slot: null } };
      }
      const first = recorder.events.length;
      const error = step(moves);
      if (error) return { error };
      steps++;
      return { ok: { events: recorder.events.slice(first) } };
    },
    log: () => battle.outcome && logOf(input, recorder, battle.state()),
    save() {
      const inputs = { ...input.inputs, lists: recorder.lists };
      return structuredClone({ v: 1, input: { ...input, inputs }, steps }) as SavedMatch;
    },
  };
}
