// A model as a game runs it: blocks of the step program, and the places that hold its state.
import type { Rename } from "../graph/renames.ts";
import type { Event, Names } from "../lowering/events.ts";
import type { KeyedSite } from "../program/luck.ts";
import type { Block, Expr, Operation, Tables } from "../program/program.ts";

/** A Pool or a family. The places are those of the first member, and the others follow. */
export interface PoolLayout {
  readonly id: string;
  readonly members: readonly string[];
  readonly place: Operation;
  readonly capacity: Expr;
}

export interface TraitLayout {
  readonly id: string;
  readonly place: Operation;
  /** A saved value to keep in place of the draw, or NaN. */
  readonly given: Operation;
  readonly names?: Names;
}

/** An edge that takes time. What `send` holds after a step is in `due` during the step `delay` later. */
export interface QueueLayout {
  readonly id: string;
  readonly target: string;
  readonly isTrigger: boolean;
  readonly delay: number;
  readonly send: Operation;
  readonly due: Operation;
}

/** Whether the count is a sum of amounts. The others are whole numbers. */
export const isTotal = (count: string): boolean => /^(gained|spent)\(/.test(count);

export type BlockName = "traits" | "setup" | "start" | "step" | "registers";

export interface Layout<Note = unknown, Queue = QueueLayout> extends Tables<Note> {
  readonly sites: readonly KeyedSite[];
  readonly blocks: Readonly<Record<BlockName, Block>>;
  readonly step: Operation;
  readonly ended: Operation;
  readonly pools: readonly PoolLayout[];
  readonly traits: readonly TraitLayout[];
  readonly counts: readonly (readonly [id: string, place: Operation])[];
  /** Ids in earlier versions of the model, the latest first. */
  readonly renames: Readonly<Record<"pools" | "counts", readonly Rename[]>>;
  readonly queues: readonly Queue[];
  /** In the order of the outputs of the block `registers`. */
  readonly registers: readonly string[];
}

/** An interactive rule or node. */
export interface ActionProgram {
  readonly id: string;
  readonly label: string;
  /** For a rule with `for`, whose element the player names. */
  readonly elements?: {
    /** A table's keys, and the element is a row's number. Absent: it is a whole number. */
    readonly names?: Names;
    /** Outputs the first element, and how many there are. */
    readonly range: Block;
  };
  readonly attempt: Block;
  /** Notes its price and any refusal, and changes nothing. Absent: try `attempt`, and undo it. */
  readonly preview?: Block;
  /** Whether luck has a say in its price, or in whether it fires. */
  readonly dependsOnLuck: boolean;
}

/** The notes that a shipped program keeps. They are plain data. */
export type Note =
  | Extract<Event, { rule: string } | { kind: "change" | "no-value" }>
  | { readonly kind: "nodes-fired"; readonly nodes: readonly string[] };

/** A model that is ready to ship. */
export interface Program extends Layout<Note> {
  readonly parameters: readonly (readonly [id: string, place: Operation])[];
  readonly actions: readonly ActionProgram[];
  /** Holds the element of the action that is being attempted. */
  readonly element: Operation;
}
