import * as z from "zod";
import { DueQueue } from "../circuit/queue.ts";
import { rangeSchema } from "../definitions/catalog.ts";
import { frequencySchema } from "../host/intent.ts";
import { compareIds, idSchema } from "../ids.ts";
import type { Cause } from "./roots.ts";
import { type Position, positionSchema, type Site } from "./site.ts";

export const tuningSchema = z.strictObject({
  instance_id: idSchema,
  frequency_hz: frequencySchema,
  /** A receiver with a code hears only that code. One without hears all. */
  code: idSchema.nullable(),
});
export type Tuning = z.output<typeof tuningSchema>;

export const signalSchema = z.strictObject({
  space_id: idSchema,
  position_mm: positionSchema,
  range_mm: rangeSchema,
  frequency_hz: frequencySchema,
  code: idSchema.nullable(),
});
export type Signal = z.output<typeof signalSchema>;

export interface Transmission extends Cause {
  readonly signal: Signal;
  readonly sourceModule: string | null;
  readonly dueTick: number;
}

/** A tuned part, wherever in its host it is. */
export interface Radio {
  readonly tuning: Tuning;
  readonly site: Site;
  readonly spaceId: string;
}

interface Channel {
  readonly radios: Set<Radio>;
  inOrder: Radio[] | undefined;
}

/** Each axis is tested first, so that the sum of the squares is exact in a double. */
export function isInRange(a: Position, b: Position, rangeMm: number): boolean {
  const x = Math.abs(a[0] - b[0]);
  const y = Math.abs(a[1] - b[1]);
  const z = Math.abs(a[2] - b[2]);
  return x <= rangeMm && y <= rangeMm && z <= rangeMm && x * x + y * y + z * z <= rangeMm * rangeMm;
}

const NOBODY: readonly Radio[] = [];

/** The tuned radios, by frequency and space, and the transmissions on their way. */
export class Airwaves {
  readonly radios = new Map<string, Radio>();
  readonly air = new DueQueue<Transmission>();
  private readonly channels = new Map<number, Map<string, Channel>>();

  tune(tuning: Tuning, site: Site): void {
    this.untune(tuning.instance_id);
    const radio = { tuning, site, spaceId: site.placement.space_id };
    const spaces = this.channels.get(tuning.frequency_hz) ?? new Map<string, Channel>();
    const radios = spaces.get(radio.spaceId)?.radios ?? new Set();
    spaces.set(radio.spaceId, { radios: radios.add(radio), inOrder: undefined });
    this.channels.set(tuning.frequency_hz, spaces);
    this.radios.set(tuning.instance_id, radio);
  }

  untune(id: string): void {
    const radio = this.radios.get(id);
    if (!radio) return;
    const spaces = this.channels.get(radio.tuning.frequency_hz) as Map<string, Channel>;
    const channel = spaces.get(radio.spaceId) as Channel;
    this.radios.delete(id);
    channel.radios.delete(radio);
    channel.inOrder = undefined;
    if (channel.radios.size === 0) spaces.delete(radio.spaceId);
    if (spaces.size === 0) this.channels.delete(radio.tuning.frequency_hz);
  }

  /** Keeps a part's tuning with it when it changes host, or its host changes space. */
  follow(id: string, site: Site): void {
    const radio = this.radios.get(id);
    if (radio) this.tune(radio.tuning, site);
  }

  /** The radios on the signal's frequency and in its space, by host and then by part. */
  tunedTo({ frequency_hz, space_id }: Signal): readonly Radio[] {
    const channel = this.channels.get(frequency_hz)?.get(space_id);
    if (!channel) return NOBODY;
    channel.inOrder ??= [...channel.radios].sort(
      (a, b) =>
        compareIds(a.site.host.id, b.site.host.id) ||
        compareIds(a.tuning.instance_id, b.tuning.instance_id),
    );
    return channel.inOrder;
  }
}
