import type { Route } from "./part.ts";
import type { ReceiptRecord } from "./records.ts";

/** A pulse on its way, with the wires that it had when it was emitted. */
export interface Pulse {
  routes: readonly Route[];
  /** How many of the routes it has been delivered on. */
  done: number;
  readonly sequence: number;
  readonly dueTick: number;
  /** Whatever the circuit's owner tied to the emission. */
  cause: unknown;
}

/** One recipient's share of a pulse. */
export interface Receipt {
  readonly route: Route;
  readonly sequence: number;
  readonly dueTick: number;
}

export function receiptRecord({ route, sequence, dueTick }: Receipt): ReceiptRecord {
  return {
    wire_id: route.wireId,
    source_module: route.sourcePart.id,
    source_port: route.source.port.port_id,
    target_module: route.targetPart.id,
    target_port: route.targetPort,
    due_tick: dueTick,
    sequence,
  };
}

/** First in, first out. A ring, so a steady flow allocates nothing. */
export class DueQueue<Item extends { readonly dueTick: number }> {
  length = 0;
  private ring: (Item | undefined)[] = [undefined];
  private head = 0;

  get oldest(): Item | undefined {
    return this.ring[this.head];
  }

  push(item: Item): void {
    if (this.length === this.ring.length) this.refill(this.items(), 2 * this.length);
    this.ring[(this.head + this.length++) & (this.ring.length - 1)] = item;
  }

  /** Takes the oldest item, if it is due. */
  takeDue(tick: number): Item | undefined {
    const item = this.ring[this.head];
    if (item === undefined || item.dueTick > tick) return undefined;
    this.ring[this.head] = undefined;
    this.head = (this.head + 1) & (this.ring.length - 1);
    this.length--;
    return item;
  }

  /** Takes out the items that match, and gives them. */
  cancel(matches: (item: Item) => boolean): Item[] {
    const items = this.items();
    this.refill(
      items.filter((item) => !matches(item)),
      this.ring.length,
    );
    return items.filter(matches);
  }

  items(): Item[] {
    const mask = this.ring.length - 1;
    return Array.from({ length: this.length }, (_, i) => this.ring[(this.head + i) & mask] as Item);
  }

  private refill(items: Item[], capacity: number): void {
    this.ring = Array.from({ length: capacity }, (_, i) => items[i]);
    this.head = 0;
    this.length = items.length;
  }
}

/**
 * The queue's size counts receipts, but it stores one entry for each pulse, which is much faster in
 * a large world.
 */
export class PulseQueue {
  length = 0;
  peak = 0;
  private readonly queue = new DueQueue<Pulse>();

  get oldest(): Pulse | undefined {
    return this.queue.oldest;
  }

  push(routes: readonly Route[], sequence: number, dueTick: number, cause: unknown): void {
    if (routes.length === 0) return;
    this.queue.push({ routes, done: 0, sequence, dueTick, cause });
    this.length += routes.length;
    if (this.length > this.peak) this.peak = this.length;
  }

  /** Takes the next receipt of `oldest`, and gives its route. */
  take(oldest: Pulse): Route {
    this.length--;
    if (++oldest.done === oldest.routes.length) this.queue.takeDue(oldest.dueTick);
    return oldest.routes[oldest.done - 1];
  }

  /** Takes out the receipts whose routes match, and gives them. */
  cancel(matches: (route: Route) => boolean): Receipt[] {
    const cancelled = this.receipts().filter(({ route }) => matches(route));
    for (const pulse of this.pulses()) {
      pulse.routes = pulse.routes.slice(pulse.done).filter((route) => !matches(route));
      pulse.done = 0;
    }
    this.queue.cancel(({ routes }) => routes.length === 0);
    this.length -= cancelled.length;
    return cancelled;
  }

  pulses(): Pulse[] {
    return this.queue.items();
  }

  receipts(): Receipt[] {
    return this.pulses().flatMap(({ routes, done, sequence, dueTick }) =>
      routes.slice(done).map((route) => ({ route, sequence, dueTick })),
    );
  }
}
