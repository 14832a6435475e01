import { type Catalog, type DuelState, displayName } from "@tickwork/combat-engines";
import type { ReactNode } from "react";
import { numbered } from "../ui/layout.tsx";
import { Gauge } from "./gauge.tsx";

export function Duel({ catalog, state }: { catalog: Catalog; state: DuelState }): ReactNode {
  return (
    <div className="columns small">
      {numbered(state.sides).map(([slot, { active_idx, pets }]) => (
        <div key={slot} className={`stack slot-${slot}`}>
          <h3>Side {"AB"[slot]}</h3>
          {pets.map(({ species_id, hp, stamina, status }, i) => {
            const species = catalog.species?.get(species_id);
            const place = hp === 0 ? "fainted" : i === active_idx ? "fighting" : "waiting";
            return (
              species && (
                <div key={species_id} className={`pet ${place}`}>
                  <p>
                    <strong>{species.name}</strong>{" "}
                    <span className="note">
                      {displayName(catalog, "type", species.temperament)} ·{" "}
                      {status === "exhausted" ? status : place}
                    </span>
                  </p>
                  <Gauge name="hp" value={hp} max={species.stats.hp} />
                  <Gauge name="stamina" value={stamina} max={species.stats.stamina_max} />
                </div>
              )
            );
          })}
        </div>
      ))}
    </div>
  );
}
