import * as z from "zod";
import { idSchema, revisionSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { DONE, fail, type Result, succeed } from "../result.ts";
import {
  asResult,
  type BoardDefinition,
  decodeBoard,
  decodeModule,
  type ModuleDefinition,
} from "./definitions.ts";

export const rangeSchema = z.int().min(1).max(LIMITS.rangeMm);

export const radioProfileSchema = z.strictObject({
  definition_id: idSchema,
  revision: revisionSchema,
  range_mm: rangeSchema,
  active_mw: z.int().min(0),
});

/** How far a module transmits, and what one transmission draws. */
export type RadioProfile = z.output<typeof radioProfileSchema>;

const keyOf = (id: string, revision: number): string => `${revision} ${id}`;

/** The definitions that saves may name. They come from the game's code, never from a save. */
export class Catalog {
  /** @internal The handlers that have an `update`. */ readonly updating = new Set<string>();
  private readonly handlerIds: ReadonlySet<string>;
  private readonly modules = new Map<string, ModuleDefinition>();
  private readonly boards = new Map<string, BoardDefinition>();
  private readonly profiles = new Map<ModuleDefinition, RadioProfile>();

  /** Takes the allowlist: the handlers that its modules may name. */
  constructor(handlerIds: Iterable<string>) {
    this.handlerIds = new Set(handlerIds);
  }

  addModule(json: unknown): Result<ModuleDefinition> {
    const decoded = asResult(decodeModule(json));
    if (!decoded.ok) return decoded;
    const key = keyOf(decoded.value.definition_id, decoded.value.revision);
    if (!this.handlerIds.has(decoded.value.handler_id)) return fail("unknown_module_handler");
    if (this.modules.has(key)) return fail("module_revision_exists");
    if (this.modules.size >= LIMITS.catalog) return fail("module_catalog_full");
    this.modules.set(key, decoded.value);
    return decoded;
  }

  addBoard(json: unknown): Result<BoardDefinition> {
    const decoded = asResult(decodeBoard(json));
    if (!decoded.ok) return decoded;
    const key = keyOf(decoded.value.definition_id, decoded.value.revision);
    if (this.boards.has(key)) return fail("board_revision_exists");
    if (this.boards.size >= LIMITS.catalog) return fail("board_catalog_full");
    this.boards.set(key, decoded.value);
    return decoded;
  }

  module(id: string, revision: number): Result<ModuleDefinition> {
    const found = Number.isInteger(revision) && this.modules.get(keyOf(id, revision));
    return found ? succeed(found) : fail("unknown_module_definition");
  }

  board(id: string, revision: number): Result<BoardDefinition> {
    const found = Number.isInteger(revision) && this.boards.get(keyOf(id, revision));
    return found ? succeed(found) : fail("unknown_control_board");
  }

  /** @internal It is skipped if a module already has its id. */
  addBuiltIn(module: ModuleDefinition): void {
    const key = keyOf(module.definition_id, module.revision);
    if (!this.modules.has(key)) this.modules.set(key, module);
  }

  /** @internal */
  setRadioProfile(json: unknown): Result {
    const { data: profile } = radioProfileSchema.safeParse(json);
    if (!profile) return fail("invalid_radio_profile");
    const module = this.module(profile.definition_id, profile.revision);
    if (!module.ok) return module;
    this.profiles.set(module.value, profile);
    return DONE;
  }

  /** @internal */
  radioProfile(module: ModuleDefinition): RadioProfile | undefined {
    return this.profiles.get(module);
  }
}
