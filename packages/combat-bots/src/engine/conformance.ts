// Checks that an engine gives the same match from the same seed, and leaves its inputs alone.
import type { Outcome, Pair, Seed } from "@tickwork/combat-engines";
import { readSeed } from "@tickwork/combat-engines/internal";
import { SplitMix64 } from "@tickwork/determinism";
import { validate } from "@tickwork/documents";
import * as z from "zod";
import { botPlayer } from "../manifest.ts";
import type { EngineDefinition, Random, TurnRules } from "./definition.ts";
import type { BattleEngine, MatchSetup } from "./interface.ts";
import { loadEngine, messageOf } from "./load.ts";
import { drawLoadout } from "./loadouts.ts";
import { stepBots } from "./stepping.ts";

export interface ConformanceOptions {
  /** The seed of the first match. Each later match takes the next number. Default 1. */
  readonly seed?: Seed;
  /** Default 30. */
  readonly matches?: number;
}

export interface EngineFault {
  readonly code: "not-deterministic" | "changes-input" | "replay-differs" | "throws";
  readonly message: string;
  /** Checking again from this seed shows it. */
  readonly seed: string;
  readonly loadouts: Pair<readonly string[]>;
  readonly levels: Pair<number>;
}

export interface Conformance {
  readonly engine: string;
  readonly version: string | null;
  readonly pass: boolean;
  /** How many were checked. The check stops at the first fault. */
  readonly matches: number;
  readonly fault: EngineFault | null;
}

type Trial = Pick<EngineFault, "seed" | "loadouts" | "levels">;

class Fault extends Error {
  readonly code: EngineFault["code"];

  constructor(code: EngineFault["code"], message: string) {
    super(message);
    this.code = code;
  }
}

const CAUSES = "Look for Math.random, the clock, or a variable that outlives a match.";

export function checkEngine(engine: BattleEngine, options: ConformanceOptions = {}): Conformance {
  const first = BigInt(readSeed(options.seed ?? 1));
  const matches = validate(z.int().min(1).max(1e6), options.matches ?? 30, { path: ["matches"] });
  const about = { engine: engine.name, version: engine.version };
  for (let i = 0; i < matches; i++) {
    const trial = drawTrial(engine, String(BigInt.asUintN(64, first + BigInt(i))));
    try {
      const watched = watchedCopy(engine);
      if (watched) playLogged(watched, trial);
      compareRuns(engine, trial);
    } catch (error) {
      const code = error instanceof Fault ? error.code : "throws";
      const message = `${error instanceof Fault ? "" : "The engine failed: "}${messageOf(error)}`;
      return { ...about, pass: false, matches: i + 1, fault: { code, message, ...trial } };
    }
  }
  return { ...about, pass: true, matches, fault: null };
}

function drawTrial(engine: BattleEngine, seed: string): Trial {
  const dice = SplitMix64.stream(seed, "conformance");
  const loadouts = [drawLoadout(engine, dice), drawLoadout(engine, dice)] as const;
  const level = (): number => 1 + dice.bound(engine.bots.length);
  return { seed, loadouts, levels: [level(), level()] };
}

/** A value as text, to compare. It includes what is inside a Map or a Set, which JSON leaves out. */
function contentsOf(value: unknown): string {
  return JSON.stringify(value, (_, each) => {
    if (each instanceof Map || each instanceof Set) return [...each];
    return typeof each === "bigint" ? `${each}n` : each;
  });
}

function unchanged<Result>(what: string, inputs: unknown, work: () => Result): Result {
  const before = contentsOf(inputs);
  const result = work();
  if (contentsOf(inputs) === before) return result;
  throw new Fault(
    "changes-input",
    `${what} changed what it was given. Copy a value before you change it.`,
  );
}

function setupOf(engine: BattleEngine, { seed, loadouts, levels }: Trial): MatchSetup {
  const snapshots = [engine.snapshotOf(loadouts[0]), engine.snapshotOf(loadouts[1])] as const;
  return { seed: BigInt(seed), snapshots, players: [{ bot: false }, botPlayer(levels[1])] };
}

function playLogged(
  engine: BattleEngine,
  trial: Trial,
): { outcome: Outcome; hash: string; list: readonly unknown[] } {
  const setup = setupOf(engine, trial);
  return unchanged("The match", setup, () => {
    const match = engine.start(setup);
    const moves: unknown[] = [];
    const outcome = stepBots(match, trial.levels, ([move]) => moves.push(move));
    return { outcome, hash: engine.logHash(match.log()), list: match.list?.() ?? moves };
  });
}

function compareRuns(engine: BattleEngine, trial: Trial): void {
  const first = playLogged(engine, trial);
  // Another match is played in between, to catch state that leaks from one match into the next.
  playLogged(engine, drawTrial(engine, String(BigInt(trial.seed) ^ (1n << 63n))));
  const second = playLogged(engine, trial);
  if (contentsOf(first) !== contentsOf(second)) {
    throw new Fault("not-deterministic", `The same seed gave two different matches. ${CAUSES}`);
  }

  const setup = setupOf(engine, trial);
  const { winner } = unchanged("playBots", setup, () => engine.playBots(setup, trial.levels));
  if (winner !== first.outcome.winner) {
    throw new Fault(
      "not-deterministic",
      `playBots gave another winner than the match played step by step. ${CAUSES}`,
    );
  }

  const sent = asSubmitted(engine, first.list);
  const replayed = unchanged("replay", [setup, sent], () =>
    engine.replay(setup, trial.levels[1], sent),
  );
  if (
    replayed.ok &&
    replayed.value.winner === winner &&
    engine.logHash(replayed.value.log) === first.hash
  )
    return;
  const advice =
    "Moves must survive JSON, and each slot's bot needs draws of its own, apart from the match's.";
  throw new Fault(
    "replay-differs",
    `Slot 0's moves replay to another match, so honest players would fail. ${advice}`,
  );
}

/** The list as a server would receive it. */
function asSubmitted(engine: BattleEngine, list: readonly unknown[]): readonly unknown[] {
  try {
    return engine.loadList(JSON.parse(JSON.stringify(list)));
  } catch (error) {
    throw new Fault("replay-differs", `Slot 0's moves cannot be submitted: ${messageOf(error)}`);
  }
}

/** The same engine with every call of its rules checked. Null for one that runs its own matches. */
function watchedCopy(engine: BattleEngine): BattleEngine | null {
  const definition = engine.definition as EngineDefinition<unknown, unknown, unknown> | undefined;
  if (!definition || "startMatch" in definition) return null;
  const watched: Record<string, unknown> = { ...definition };
  for (const name of ["start", "legalMoves", "play", "outcome", "score", "guess"] as const) {
    const call = definition[name] as ((...args: unknown[]) => unknown) | undefined;
    if (call) watched[name] = watch(name, blamed(name, call.bind(definition)));
  }
  return loadEngine(watched as unknown as TurnRules<unknown, unknown, unknown>);
}

/** Wraps a rule so that what it throws says which rule it was, and where. */
function blamed(
  name: string,
  call: (...args: unknown[]) => unknown,
): (...args: unknown[]) => unknown {
  const checked = (random: Random) => (n: number) => {
    if (Number.isInteger(n) && n >= 1 && n <= 2 ** 32) return random(n);
    throw new Fault(
      "throws",
      `${name} called random(${n}). Give it a whole number from 1 to 2^32.`,
    );
  };
  return (...args) => {
    try {
      return call(...args.map((arg) => (typeof arg === "function" ? checked(arg as Random) : arg)));
    } catch (error) {
      if (error instanceof Fault) throw error;
      const line = /([^/\\\s(]+:\d+):\d+\)?$/m.exec((error as Error | null)?.stack ?? "")?.[1];
      const moves = name === "play" ? `, given the moves ${contentsOf(args[1])}` : "";
      throw new Fault(
        "throws",
        `${name} threw${line ? ` at ${line}` : ""}${moves}: ${messageOf(error)}`,
      );
    }
  };
}

/** A deep search makes so many calls that, past this many in a match, only a sample is watched. */
const WATCHED_CALLS = 3000;

/** Wraps a rule so that it runs twice on the same draws, and fails if the results differ. */
function watch(
  name: string,
  call: (...args: unknown[]) => unknown,
): (...args: unknown[]) => unknown {
  let calls = 0;
  return (...args) => {
    if (++calls > WATCHED_CALLS && calls % 31 !== 0) return call(...args);
    const draws: number[] = [];
    const withRandom = (wrap: (random: Random) => Random): unknown[] =>
      args.map((arg) => (typeof arg === "function" ? wrap(arg as Random) : arg));
    const recording = withRandom((random) => (n) => draws[draws.push(random(n)) - 1]);
    const result = unchanged(name, args, () => call(...recording));
    const contents = contentsOf(result);
    if (contentsOf(call(...withRandom(() => () => draws.shift() ?? 0))) === contents) return result;
    throw new Fault(
      "not-deterministic",
      `${name} gave two results for the same arguments and draws. ${CAUSES}`,
    );
  };
}
