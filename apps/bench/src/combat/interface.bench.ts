// What the engine interface costs the duel and the lane. The baseline plays the same matches on
// their own classes, with every team, deck and bot made beforehand.

import { builtInEngine } from "@tickwork/combat-bots";
import { boundFor, duelPolicy, lanePolicy } from "@tickwork/combat-bots/internal";
import { type Engine, logHash, type Snapshot } from "@tickwork/combat-engines";
import {
  armyOf,
  DuelBattle,
  LaneBattle,
  type LaneCards,
  teamOf,
} from "@tickwork/combat-engines/internal";
import {
  drawTicket,
  replayTicket,
  type Submission,
  startClient,
  verifyMatch,
} from "@tickwork/combat-ratings";
import { SplitMix64 } from "@tickwork/determinism";
import { race, report } from "../measure.ts";
import { catalog, dice, drawDeck, drawTeam } from "./loadouts.ts";

const TARGET = "1.05 or less";
/** Many short rounds, since the gap is smaller than the noise of one. */
const ROUNDS = 60;
const care = { pet_trust_ppm: 1_000_000, soul: 100 };
const MATCHES_PER_PAIR = 20;
const entryOrderOf = SplitMix64.labelled("gate_order");

type Loadouts = readonly (readonly string[])[];

/** Gives the winner of loadout i, in `slot`, against j. */
type Referee = (seed: bigint, i: number, j: number, slot: number) => unknown;

function duelReferee(loadouts: Loadouts): Referee {
  const teams = loadouts.map((ids) =>
    teamOf(catalog, { team: ids.map((species) => ({ species, care })) }),
  );
  const [bot0, bot1] = [duelPolicy(catalog), duelPolicy(catalog)];
  return (seed, i, j, slot) => {
    const order = entryOrderOf(seed);
    const teamI = order.shuffle(teams[i].slice());
    const teamJ = order.shuffle(teams[j].slice());
    const battle = new DuelBattle(seed, slot === 0 ? [teamI, teamJ] : [teamJ, teamI], null);
    const bound0 = boundFor(seed, 0);
    const bound1 = boundFor(seed, 1);
    battle.run(
      (view) => bot0(view, bound0),
      (view) => bot1(view, bound1),
    );
    return battle.outcome?.winner;
  };
}

function laneReferee(loadouts: Loadouts): Referee {
  const armies = loadouts.map((deck) => armyOf(catalog, { deck: [...deck], care }));
  const bot = lanePolicy(catalog);
  return (seed, i, j, slot) => {
    const [first, second] = slot === 0 ? [i, j] : [j, i];
    const battle = new LaneBattle(
      catalog.lane as LaneCards,
      seed,
      [armies[first], armies[second]],
      null,
    );
    battle.run(bot, bot);
    return battle.outcome?.winner;
  };
}

/** The calls that the gates make for each match. */
function interfaceReferee(name: Engine, loadouts: Loadouts): Referee {
  const engine = builtInEngine(catalog, name, care);
  const levels = [engine.bots.length, engine.bots.length] as const;
  return (seed, i, j, slot) => {
    const order = engine.ordered ? entryOrderOf(seed) : null;
    const sideI = engine.snapshotOf(order ? order.shuffle(loadouts[i].slice()) : loadouts[i]);
    const sideJ = engine.snapshotOf(order ? order.shuffle(loadouts[j].slice()) : loadouts[j]);
    return engine.playBots(
      { seed, snapshots: slot === 0 ? [sideI, sideJ] : [sideJ, sideI] },
      levels,
    ).winner;
  };
}

/** Gives slot 0's wins. */
function playField(referee: Referee, size: number): number {
  const seeds = SplitMix64.fromSeed(42n);
  let wins = 0;
  for (let i = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++) {
      for (let match = 0; match < MATCHES_PER_PAIR; match++) {
        if (referee(seeds.nextBigInt(), i, j, match % 2) === 0) wins++;
      }
    }
  }
  return wins;
}

function raceField(
  name: Engine,
  baseline: (loadouts: Loadouts) => Referee,
  loadouts: Loadouts,
): void {
  const [direct, through] = [baseline(loadouts), interfaceReferee(name, loadouts)].map(
    (referee) => () => playField(referee, loadouts.length),
  );
  if (direct() !== through()) throw new Error("The baseline played other matches.");
  const best = race({ direct, through }, ROUNDS);
  report(
    `${name}s between bots: time against the baseline`,
    best.through / best.direct,
    "x",
    TARGET,
  );
}

function raceVerification(name: Engine, draw: () => Snapshot, count: number): void {
  const host = {
    now: () => 0,
    randomBytes: (length: number) => Uint8Array.from({ length }, () => dice.bound(256)),
  };
  const matches = Array.from({ length: count }, () => {
    const sides = {
      attacker: { fid: "ada", snapshot: draw() },
      defender: { level: 4, snapshot: draw() },
    };
    const ticket = drawTicket(catalog, { engine: name, ...sides }, host);
    const client = startClient(catalog, ticket);
    while (!client.outcome()) client.play(client.suggest() as never);
    return { ticket, sent: client.submission() as Submission };
  });
  const direct = (): boolean =>
    matches.every(({ ticket, sent }) => {
      const result = replayTicket(catalog, ticket, sent.list);
      return "ok" in result && logHash(result.ok.log) === sent.log_hash;
    });
  const through = (): boolean =>
    matches.every(({ ticket, sent }) => verifyMatch(catalog, ticket, sent, 0).reason === null);
  if (!direct() || !through()) throw new Error("A match did not verify.");
  const best = race({ direct, through }, ROUNDS);
  report(`verifying a ${name}: time against the baseline`, best.through / best.direct, "x", TARGET);
}

raceField(
  "duel",
  duelReferee,
  Array.from({ length: 20 }, () => drawTeam().team.map(({ species }) => species)),
);
raceField(
  "lane",
  laneReferee,
  Array.from({ length: 4 }, () => drawDeck().deck),
);
raceVerification("duel", drawTeam, 200);
raceVerification("lane", drawDeck, 50);
