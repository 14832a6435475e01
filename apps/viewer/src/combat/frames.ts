// A log, played again for the state between its rounds or ticks.
import {
  type Catalog,
  type DuelLog,
  type DuelState,
  type LaneLog,
  type LaneState,
  outcomeOf,
  startDuel,
  startLane,
} from "@tickwork/combat-engines";

/** The state before the first round, and after each. */
export function duelFrames(catalog: Catalog, log: DuelLog): DuelState[] {
  const { lists, snapshots } = log.inputs;
  const match = startDuel(catalog, { seed: log.seed, snapshots });
  const frames = [match.state()];
  for (const [round, action] of lists[0].entries()) {
    match.play([action, lists[1][round]]);
    frames.push(match.state());
  }
  return frames;
}

/** The state before the first tick, and after each. */
export function laneFrames(catalog: Catalog, log: LaneLog): LaneState[] {
  const { lists, snapshots } = log.inputs;
  const match = startLane(catalog, { seed: log.seed, snapshots });
  const frames = [match.state()];
  for (let now = 0; now <= outcomeOf(log).at; now++) {
    const [first, second] = lists.map((list) =>
      list.filter(({ tick }) => tick === now).map(({ tick: _, ...play }) => play),
    );
    match.play([first, second]);
    frames.push(match.state());
  }
  return frames;
}
