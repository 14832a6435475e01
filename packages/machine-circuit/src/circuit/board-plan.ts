import { type BoardDefinition, misfit } from "../definitions/definitions.ts";
import { inIdOrder, isId } from "../ids.ts";
import { fail, type Result, succeed } from "../result.ts";
import type { Part } from "./part.ts";

/** Old slot to new. A part whose slot is not named keeps its slot id. */
export type SlotMoves = Readonly<Record<string, string>>;

export interface BoardPlan {
  readonly source_definition_id: string;
  readonly source_revision: number;
  readonly target_definition_id: string;
  readonly target_revision: number;
  /** The new slot of every occupied old one. */
  readonly slot_assignments: SlotMoves;
  readonly module_operability: readonly {
    readonly slot_id: string;
    readonly definition_id: string;
    readonly operable: boolean;
    readonly missing_host_capabilities: readonly string[];
  }[];
}

export function planBoard(
  source: BoardDefinition,
  target: BoardDefinition,
  parts: Iterable<Part>,
  slotMoves: SlotMoves,
  powered: boolean,
): Result<BoardPlan> {
  if (source.mount_interface_id !== target.mount_interface_id) return fail("board_mount_mismatch");
  const occupants = new Map(Array.from(parts, (part) => [part.slotId, part]));
  const moves = new Map(Object.entries(slotMoves));
  for (const [from, to] of moves)
    if (!occupants.has(from) || !isId(to)) return fail("invalid_board_slot_move");

  const placed = new Map<string, Part>();
  for (const [from, part] of inIdOrder(occupants)) {
    const to = moves.get(from) ?? from;
    const slot = target.slots.find(({ slot_id }) => slot_id === to);
    if (!slot) return fail("module_relocation_required");
    if (placed.has(to)) return fail("board_slot_collision");
    const refusal = misfit(part.definition, slot);
    if (refusal) return refusal;
    placed.set(to, part);
  }
  return succeed({
    source_definition_id: source.definition_id,
    source_revision: source.revision,
    target_definition_id: target.definition_id,
    target_revision: target.revision,
    slot_assignments: Object.fromEntries(Array.from(placed, ([to, part]) => [part.slotId, to])),
    module_operability: Array.from(placed, ([to, part]) => ({
      slot_id: to,
      definition_id: part.definition.definition_id,
      operable: part.isOperable(powered),
      missing_host_capabilities: [...part.missingCapabilities],
    })),
  });
}
