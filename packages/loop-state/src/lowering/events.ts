// What the interpreter's notes tell. Each comment lists the values that come with the event.
import type { Subject } from "../diagram/limits.ts";
import type { Activator, Actor, Edge, Label } from "../graph/plan.ts";
import type { Fault } from "../program/program.ts";

/** What changed a Pool: an edge, a label, the clamp after a label, or a rule. */
export interface Cause {
  readonly kind: "edge" | "label" | "clamp" | "rule";
  /** The id of the edge or rule. */
  readonly id: string;
  /** The node at the edge's other end, or the rule. */
  readonly node: string;
}

/** Spells a value that is a row or text. Absent for a number. */
export type Names = readonly (string | number)[] | undefined;

export type RefusalCode = "cannot-pay" | "not-allowed" | "blocked" | "ended";

export type Event =
  /** The round, or 0 for the main pass. */
  | { readonly kind: "pass" }
  /** Whether it holds, the Pool's value, and the threshold. */
  | { readonly kind: "activator"; readonly edge: Activator }
  /** Whether it is due, whether its activators also hold, and whether it is active. */
  | { readonly kind: "actor"; readonly actor: Actor }
  /** Whether it has no live output, whether it lacks an input, and its pick. */
  | { readonly kind: "wiring"; readonly actor: Actor }
  /** A `pullAll` member could not have all it asks; a router lies on a cycle. */
  | { readonly kind: "short" | "cyclic"; readonly actor: Actor }
  /** The load, the slack, and for each member whether the lane reaches it. */
  | { readonly kind: "limit"; readonly subject: Subject; readonly members: readonly Actor[] }
  /** The amount. */
  | { readonly kind: "moved"; readonly edge: Edge }
  /** What was asked, and the most that the Pool allowed. */
  | { readonly kind: "shortfall"; readonly edge: Edge }
  /** The change. */
  | { readonly kind: "label" | "clamp"; readonly label: Label }
  /** The member, the change, and what the capacity turned away. */
  | { readonly kind: "change"; readonly members: readonly string[]; readonly cause: Cause }
  /** The member, and then the fault's own values. */
  | { readonly kind: "no-value"; readonly register: string; readonly fault: Fault }
  /** The element, if the rule has a `for`. */
  | {
      readonly kind: "fired" | "chose" | "test-failed";
      readonly rule: string;
      readonly names?: Names;
      readonly hasElement: boolean;
    }
  | { readonly kind: "nothing-to-choose" | "not-due" | "ended" | "turn"; readonly rule: string }
  /** Only of an action: the member, and what the action costs of it. */
  | { readonly kind: "price"; readonly rule: string; readonly members: readonly string[] }
  /** Only of an action, which may also be a node's. */
  | {
      readonly kind: "refused";
      readonly rule: string;
      readonly code: RefusalCode;
      readonly message: string;
    }
  /** The member, what it has, and what the rule asks of it. */
  | { readonly kind: "cannot-pay"; readonly rule: string; readonly members: readonly string[] }
  /** The value. */
  | { readonly kind: "drew"; readonly rule: string; readonly text: string; readonly names?: Names };
