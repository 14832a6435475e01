import { canonicalJson } from "@tickwork/determinism";
import { didYouMean, type Problem, ProblemError, quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import type { Game } from "../content/game.ts";
import { renamesOf } from "../content/renames.ts";
import { discoverKnownPlaces } from "../state/initial.ts";
import type { State } from "../state/state.ts";
import { updatePresence } from "../steps/03-update-presence.ts";
import { evaluateGates } from "../steps/04-evaluate-gates.ts";
import { buildChoices } from "../steps/13-build-choices.ts";
import { openTurn } from "../turn/turn.ts";
import { fitState } from "./fit.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { renameSaved } from "./rename.ts";
import { readSave, requireGame, stampOf } from "./save.ts";

/** A difference between a save and the game as it is now. */
export interface Change {
  /** The first three are edits of the game. `adjusted` is what was done to the playthrough. */
  readonly change: "added" | "gone" | "renamed" | "adjusted";
  readonly kind: string;
  readonly id: string;
  readonly message: string;
}

export interface Restored {
  readonly state: State;
  /** Whether the game is other than when it was saved, if only in a word of its text. */
  readonly isEdited: boolean;
  readonly changes: readonly Change[];
}

export interface RestoreOptions {
  /** Where to go on if the saved node is gone. No hook runs. */
  readonly node?: string;
  /** Where to go on if the saved location is gone. */
  readonly location?: string;
}

/** Fits a save to the game, by id. Throws a ProblemError that says why if it cannot go on. */
export function restoreSave(game: Game, json: unknown, options: RestoreOptions = {}): Restored {
  const stored = readSave(json);
  requireGame(game, stored.game.id, "save");
  const renamed: Change[] = [];
  const save = renameSaved(renamesOf(game), stored, (kind, id, message) =>
    renamed.push({ change: "renamed", kind, id, message }),
  );
  const changes = [...editsSince(save.outline, outlineOf(game)), ...renamed];
  const adjust = (kind: string, id: string, message: string): void => {
    changes.push({ change: "adjusted", kind, id, message });
  };

  const problems: Problem[] = [];
  const [node, location] = (["node", "location"] as const).map((kind) => {
    const [saved, instead, known] = [save.state[kind], options[kind], game[`${kind}s`]];
    if (known.has(saved)) return saved;
    if (instead !== undefined && known.has(instead)) {
      adjust(kind, saved, `Play goes on at the ${kind} ${quote(instead)}, not ${quote(saved)}.`);
      return instead;
    }
    const message =
      instead === undefined
        ? `The save is at the ${kind} ${quote(saved)}, which the game no longer has.`
        : `There is no ${kind} ${quote(instead)} to go on at.`;
    const hint = didYouMean(instead ?? saved, known.keys());
    problems.push({ code: `${kind}-gone`, message: message + hint, path: ["state", kind] });
    return saved;
  });
  if (problems.length > 0) throw new ProblemError(problems);

  const entry_pending = save.state.entry_pending && node === save.state.node;
  const placed = { ...save.state, node, location, entry_pending };
  const state = fitState(game, placed, save.outline, adjust);
  const isEdited = stored.game.digest !== stampOf(game).digest;
  // Working the choices out again would draw any `rand` in them anew.
  if (!isEdited && canonicalJson(state) === canonicalJson(save.state))
    return { state, isEdited, changes };
  return { state: reconsidered(game, state), isEdited, changes };
}

function editsSince(old: Outline, now: Outline): Change[] {
  return Object.entries(now.ids).flatMap(([kind, ids]) => {
    const before = own(old.ids, kind) ?? [];
    const only = (these: string[], others: Set<string>, change: "added" | "gone"): Change[] =>
      these
        .filter((id) => !others.has(id))
        .map((id) => {
          const message = `The ${kind} ${quote(id)} is ${change === "added" ? "new" : "gone"}.`;
          return { change, kind, id, message };
        });
    return [...only(ids, new Set(before), "added"), ...only(before, new Set(ids), "gone")];
  });
}

/** Works out again all that follows from the rules. No effect runs. */
function reconsidered(game: Game, state: State): State {
  const turn = openTurn(game, state);
  const isKnownSlot = state.slot !== null && game.calendar.slots.includes(state.slot);
  turn.state.slot = game.calendar.slots[state.minute] ?? (isKnownSlot ? state.slot : null);
  turn.events.push(...state.events_now.map((id) => game.events.at(id)));
  discoverKnownPlaces(turn);
  updatePresence(turn);
  evaluateGates(turn);
  buildChoices(turn);
  return turn.state;
}
