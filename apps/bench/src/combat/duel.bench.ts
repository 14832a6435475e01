import { TeamGenerators } from "@pkmn/randoms";
import { Battle, Teams } from "@pkmn/sim";
import { botMatch } from "@tickwork/combat-bots";
import { type DuelLog, inputOf, logHash, replay } from "@tickwork/combat-engines";
import { DuelBattle, teamOf } from "@tickwork/combat-engines/internal";
import { race, report } from "../measure.ts";
import { catalog, dice, drawTeam } from "./loadouts.ts";

// A level 1 bot moves at random, as the peer's players do.
const logs = Array.from({ length: 1000 }, (_, seed) => {
  const snapshots = [drawTeam(), drawTeam()] as const;
  return botMatch(catalog, {
    engine: "duel",
    seed: `${seed}`,
    snapshots,
    levels: [1, 1],
  }) as DuelLog;
});
const inputs = logs.map(inputOf);
const rounds = logs.reduce((sum, log) => sum + log.inputs.lists[0].length, 0);

const silent = logs.map(({ seed, inputs: { snapshots, lists } }) => {
  const teams = [teamOf(catalog, snapshots[0]), teamOf(catalog, snapshots[1])] as const;
  const battle = new DuelBattle(BigInt(seed), teams, null);
  const choices = lists[0].flatMap((_, round) => {
    const [a, b] = battle.views.map(({ own, slot }) =>
      own.active.species.choiceOf(lists[slot][round]),
    );
    battle.step(a, b);
    return [a, b];
  });
  return { seed: BigInt(seed), teams, choices };
});

const REPEATS = 30;
function withoutLog(): void {
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const { seed, teams, choices } of silent) {
      const battle = new DuelBattle(seed, teams, null);
      for (let i = 0; i < choices.length; i += 2) battle.step(choices[i], choices[i + 1]);
      if (battle.outcome === null) throw new Error("A duel did not end.");
    }
  }
}

function withLog(): void {
  for (const input of inputs) {
    const result = replay(catalog, input);
    if (!("ok" in result && logHash(result.ok.log))) throw new Error("A duel did not replay.");
  }
}

const FORMAT = "gen9randombattle";
Teams.setGeneratorFactory(TeamGenerators);
const peerTeams = Array.from({ length: 60 }, (_, i) =>
  Teams.pack(Teams.generate(FORMAT, { seed: `1,2,3,${i}` }).slice(0, 3)),
);

let turns = 0;
function peer(): void {
  const moves = dice.clone();
  turns = 0;
  for (let i = 0; i < peerTeams.length; i += 2) {
    const [p1, p2] = [{ team: peerTeams[i] }, { team: peerTeams[i + 1] }];
    const battle = new Battle({ formatid: FORMAT as never, seed: `4,3,2,${i}`, p1, p2 });
    while (!battle.ended) {
      for (const side of battle.sides.filter((each) => !each.isChoiceDone())) {
        if (side.requestState !== "move" || !side.choose(`move ${1 + moves.bound(4)}`))
          side.choose("default");
      }
      battle.commitChoices();
    }
    turns += battle.turn;
  }
}

const best = race({ peer, withoutLog, withLog }, 10);
const peerRate = turns / best.peer;
report("@pkmn/sim, random 3v3 (its rules are far richer)", peerRate, "turns/s");
report("duels without a log", (REPEATS * rounds) / best.withoutLog, "rounds/s");
report("  against the peer", (REPEATS * rounds) / best.withoutLog / peerRate, "x", "3,000 or more");
report("duels checked, logged and hashed", rounds / best.withLog, "rounds/s");
report("  against the peer", rounds / best.withLog / peerRate, "x", "60 or more");
