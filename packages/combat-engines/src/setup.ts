// From a checked input to an engine that is ready for its first round or tick.
import { chancesOf } from "./care.ts";
import type { Catalog } from "./catalog/load.ts";
import { DuelBattle } from "./duel/battle.ts";
import type { Entrant } from "./duel/exchange.ts";
import type { DuelRecorder } from "./duel/recorder.ts";
import type { Species } from "./duel/species.ts";
import type { DuelInput, DuelSnapshot, LaneInput, LaneSnapshot } from "./input.ts";
import { type Army, LaneBattle } from "./lane/battle.ts";
import type { Card, LaneCards } from "./lane/cards.ts";
import type { LaneRecorder } from "./lane/recorder.ts";

export function teamOf(catalog: Catalog, { team }: Pick<DuelSnapshot, "team">): Entrant[] {
  return team.map(({ species, care }) => {
    const { disobeyPpm, critPpm } = chancesOf(catalog.data.care, care);
    return { species: catalog.species?.get(species) as Species, disobeyPpm, critPpm };
  });
}

export function armyOf(catalog: Catalog, { deck, care }: Omit<LaneSnapshot, "v">): Army {
  return {
    deck: deck.map((id) => catalog.lane?.cards.get(id) as Card),
    critPpm: chancesOf(catalog.data.care, care).critPpm,
  };
}

export function setUpDuel(catalog: Catalog, input: DuelInput, log: DuelRecorder): DuelBattle {
  const [team0, team1] = input.inputs.snapshots.map((snapshot) => teamOf(catalog, snapshot));
  return new DuelBattle(BigInt(input.seed), [team0, team1], log);
}

export function setUpLane(catalog: Catalog, input: LaneInput, log: LaneRecorder): LaneBattle {
  const [army0, army1] = input.inputs.snapshots.map((snapshot) => armyOf(catalog, snapshot));
  const rules = catalog.lane as LaneCards;
  return new LaneBattle(rules, BigInt(input.seed), [army0, army1], log);
}
