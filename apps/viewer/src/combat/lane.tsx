import type { Catalog, LaneState } from "@tickwork/combat-engines";
import { CAPACITY_MAX_DDS, HAND_SIZE, LANE_LENGTH } from "@tickwork/combat-engines/internal";
import type { ReactNode } from "react";
import { numbered } from "../ui/layout.tsx";
import { Gauge } from "./gauge.tsx";

/** The two cores come first, and then the two towers. */
const STRUCTURES = 4;
/** Pieces of one side stand in this many rows, so that a crowd stays readable. */
const ROWS = 3;

export function Lane({ catalog, state }: { catalog: Catalog; state: LaneState }): ReactNode {
  if (catalog.lane === null) return null;
  const { cards, core, tower } = catalog.lane;
  const hpOf = (id: number): number => state.entities.find((each) => each.id === id)?.hp ?? 0;
  return (
    <>
      <div className="lane" role="img" aria-label="The lane, with side A on the left">
        {state.entities.map(({ id, slot, card_id, hp, position }) => {
          const card = id < STRUCTURES ? (id < 2 ? core : tower) : cards.get(card_id);
          const row = id < STRUCTURES ? 0 : (1 + (id % ROWS)) * (slot === 0 ? -1 : 1);
          const style = { left: `${(100 * position) / LANE_LENGTH}%`, top: `${50 + 13.5 * row}%` };
          return (
            <div key={id} className={`piece slot-${slot} ${card?.kind}`} style={style}>
              {slot === 1 && "◂ "}
              {card?.name}
              {slot === 0 && " ▸"}
              <span className="bar">
                <span style={{ width: `${(100 * hp) / (card?.hp ?? hp)}%` }} />
              </span>
            </div>
          );
        })}
      </div>
      <div className="columns small">
        {numbered(state.sides).map(([slot, { capacity_dds, queue }]) => (
          <div key={slot} className={`pet slot-${slot}`}>
            <h3>Side {["A ▸", "◂ B"][slot]}</h3>
            <Gauge name="core" value={hpOf(slot)} max={core.hp} />
            <Gauge name="tower" value={hpOf(2 + slot)} max={tower.hp} />
            <Gauge name="capacity" value={capacity_dds / 10} max={CAPACITY_MAX_DDS / 10} />
            <p className="note">
              In hand:{" "}
              {queue
                .slice(0, HAND_SIZE)
                .map((id) => cards.get(id)?.name)
                .join(", ")}
            </p>
          </div>
        ))}
      </div>
    </>
  );
}
