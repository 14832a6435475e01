// What a save remembers of its game, so that a later load can tell what was edited.
import * as z from "zod";
import { remembered } from "../collections.ts";
import type { Game } from "../content/game.ts";
import { keyOf } from "../content/offers.ts";
import { startGame } from "../state/initial.ts";
import { type Holdings, KINDS, type Kind, type State } from "../state/state.ts";

/** What an outline calls each kind of goods. */
export const GOODS = { items: "item", clothing: "garment", outfits: "outfit" } as const;

export const outlineSchema = z.object({
  /** By kind. */
  ids: z.record(z.string(), z.array(z.string())),
  /** Each meter's min and max. */
  ranges: z.record(z.string(), z.tuple([z.number(), z.number()])),
  /** The keys of the placements. */
  placed: z.array(z.string()),
});

export type Outline = z.output<typeof outlineSchema>;

/** Goods that the author put somewhere at the start. */
export interface Placement {
  readonly key: string;
  readonly among: "characters" | "locations";
  readonly holder: string;
  readonly part: keyof Holdings;
  readonly kind: Kind;
  readonly id: string;
  readonly count: number;
}

export function* placementsIn(start: State): Iterable<Placement> {
  for (const among of ["characters", "locations"] as const)
    for (const [holder, holdings] of Object.entries<Holdings>(start[among]))
      for (const part of ["inventory", "stock"] as const)
        for (const kind of KINDS)
          for (const [id, count] of Object.entries(holdings[part][kind]))
            yield {
              key: keyOf(among, holder, part, kind, id),
              among,
              holder,
              part,
              kind,
              id,
              count,
            };
}

export const outlineOf: (game: Game) => Outline = remembered((game) => {
  const people = game.characters.all;
  const ranges = people.flatMap(({ id, meters }) =>
    Array.from(meters, ([meter, { min, max }]) => [keyOf(id, meter), [min, max]]),
  );
  const scenes = [...game.nodes.all, ...game.events.all];
  const choices = scenes.flatMap(({ id, choices, dynamic_choices }) =>
    [...choices, ...dynamic_choices].map((choice) => keyOf(id, choice.id)),
  );
  return {
    ids: {
      node: [...game.nodes.keys()],
      choice: [...new Set(choices)],
      event: [...game.events.keys()],
      action: [...game.actions.keys()],
      arc: [...game.arcs.keys()],
      stage: game.arcs.all.flatMap(({ id, stages }) => stages.map((it) => keyOf(id, it.id))),
      flag: [...game.flags.keys()],
      character: [...game.characters.keys()],
      meter: ranges.map(([key]) => key as string),
      modifier: [...game.modifiers.keys()],
      item: [...game.items.keys()],
      garment: [...game.clothing.keys()],
      outfit: [...game.outfits.keys()],
      zone: [...game.zones.keys()],
      location: [...game.locations.keys()],
    },
    ranges: Object.fromEntries(ranges),
    placed: Array.from(placementsIn(startGame(game)), ({ key }) => key),
  };
});
