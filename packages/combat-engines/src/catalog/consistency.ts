// The checks that compare one field with another.
import { didYouMean, type Path, type Problem, quote } from "@tickwork/documents";
import { DECK_SIZE } from "../lane/field.ts";
import {
  byId,
  type Fault,
  type Fields,
  fields,
  isFields,
  items,
  numeric,
  type Row,
  rows,
} from "./rows.ts";
import { checkTypes } from "./types.ts";

export function inconsistencies(value: unknown): Problem[] {
  const problems: Problem[] = [];
  const fault: Fault = (code, path, message) => problems.push({ code, message, path });
  const { care, payout, duel, lane } = fields(value);
  checkTable(fields(care).disobey, ["care", "disobey"], fault, "rise");
  checkTable(fields(care).soul, ["care", "soul"], fault, "rise");
  checkTable(fields(care).crit, ["care", "crit"], fault, "fall");
  checkTable(payout, ["payout"], fault);
  checkTypes(fields(value), fault);
  if (isFields(duel)) checkDuel(duel, fault);
  if (isFields(lane)) checkLane(lane, fault);
  return problems;
}

function checkTable(table: unknown, path: Path, fault: Fault, never?: "rise" | "fall"): void {
  const points = items(table).map((point) => items(point).map(numeric));
  for (let i = 1; i < points.length; i++) {
    const [[x0, y0], [x1, y1]] = [points[i - 1], points[i]];
    if (x1 <= x0) fault("bad-table", [...path, i, 0], `x must rise, but ${x1} follows ${x0}.`);
    else if ((never === "rise" && y1 > y0) || (never === "fall" && y1 < y0)) {
      const message = `This chance may never ${never} as x rises, but ${y1} follows ${y0}.`;
      fault("bad-table", [...path, i, 1], message);
    }
  }
}

function checkLevels(bots: readonly Row[], fault: Fault): void {
  for (const [i, { level, path }] of bots.entries()) {
    if (typeof level !== "number" || level === i + 1) continue;
    fault("bad-level", [...path, "level"], `Levels count up: expected ${i + 1}, not ${level}.`);
  }
}

const STRIKE_EFFECTS = ["none", "priority", "sap"];
const EFFECTS = new Map<unknown, readonly unknown[]>([
  ["strike", STRIKE_EFFECTS],
  ["coverage", STRIKE_EFFECTS],
  ["guard", ["guard"]],
  ["utility", ["heal", "sap"]],
]);
const ALL_EFFECTS = [...EFFECTS.values()].flat();

function checkDuel(duel: Fields, fault: Fault): void {
  const species = rows(duel.species, "duel", "species");
  const moves = rows(duel.moves, "duel", "moves");
  byId(species, "species", fault);
  const movesById = byId(moves, "move", fault);
  for (const move of moves) checkMove(move, fault);
  if (Array.isArray(duel.moves)) for (const row of species) checkMoveSet(row, movesById, fault);
  checkLevels(rows(duel.bots, "duel", "bots"), fault);
}

function checkMove({ kind, power, effect, temperament, path }: Row, fault: Fault): void {
  const allowed = EFFECTS.get(kind);
  if (!allowed) return;
  const hits = allowed === STRIKE_EFFECTS;
  if (hits ? power === 0 : numeric(power) > 0) {
    const needed = hits ? "a power of 1 or more" : "power 0";
    fault("bad-move", [...path, "power"], `A ${kind} move needs ${needed}.`);
  }
  const { type } = fields(effect);
  if (ALL_EFFECTS.includes(type) && !allowed.includes(type)) {
    const message = `The effect of a ${kind} move is ${allowed.map(quote).join(" or ")}, not ${quote(type)}.`;
    fault("bad-move", [...path, "effect", "type"], message);
  }
  if (kind === "coverage" && temperament === null) {
    fault("bad-move", [...path, "temperament"], "A coverage move needs a temperament.");
  }
}

function checkMoveSet(species: Row, moves: ReadonlyMap<string, Row>, fault: Fault): void {
  const ids = items(species.moves);
  const staminaMax = numeric(fields(species.stats).stamina_max);
  const seen = new Set<string>();
  let mayCover = ids.length === 0;
  for (const [i, id] of ids.entries()) {
    if (typeof id !== "string") continue;
    const path = [...species.path, "moves", i];
    const move = moves.get(id);
    mayCover ||= !move || move.kind === "coverage" || !EFFECTS.has(move.kind);
    if (seen.has(id)) fault("duplicate-id", path, `${quote(id)} is listed twice.`);
    seen.add(id);
    if (!move) {
      fault("unknown-id", path, `There is no move ${quote(id)}.${didYouMean(id, moves.keys())}`);
      continue;
    }
    if (numeric(move.stamina_cost) > staminaMax) {
      const message = `${quote(id)} costs ${move.stamina_cost} stamina, but stamina_max is ${staminaMax}.`;
      fault("bad-move-set", path, message);
    }
    if (move.kind === "coverage" && move.temperament && move.temperament === species.temperament) {
      const message = `The coverage move ${quote(id)} has the species' own temperament.`;
      fault("bad-move-set", path, message);
    }
  }
  if (!mayCover) {
    fault("bad-move-set", [...species.path, "moves"], "At least one move must be a coverage move.");
  }
}

function checkLane(lane: Fields, fault: Fault): void {
  const groups = ["units", "buildings", "spells"];
  const [units, buildings, spells] = groups.map((group) => rows(lane[group], "lane", group));
  const cards = [...units, ...buildings, ...spells];
  byId(cards, "card", fault);
  for (const { id, path } of cards) {
    if (id !== "tower" && id !== "core") continue;
    fault("reserved-id", [...path, "id"], `${quote(id)} is the name of a structure.`);
  }

  const need = (list: readonly Row[], fits: (card: Row) => boolean, what: string): void => {
    if (list.some((card) => card.bypass !== false && fits(card))) return;
    fault("bad-bypass", ["lane"], `The cards with bypass: true must include ${what}.`);
  };
  if (groups.every((group) => Array.isArray(lane[group]))) {
    need(units, ({ targets }) => targets === "buildings", 'a unit with targets: "buildings"');
    need(cards, ({ cost }) => !(numeric(cost) > 2), "a card of cost 1 or 2");
    need(spells, () => true, "a spell");
    if (cards.length < DECK_SIZE) {
      fault(
        "too-few-cards",
        ["lane"],
        `A deck needs ${DECK_SIZE} cards, and there are ${cards.length}.`,
      );
    }
  }

  const bots = rows(lane.bots, "lane", "bots");
  checkLevels(bots, fault);
  for (let i = 1; i < bots.length; i++) checkFlags(bots[i - 1].flags, bots[i], fault);
}

function checkFlags(before: unknown, { flags, path }: Row, fault: Fault): void {
  if (!isFields(before) || !isFields(flags)) return;
  const names = Object.keys(flags);
  for (const name of names.filter((each) => before[each] === true && flags[each] === false)) {
    fault("bad-level", [...path, "flags", name], "The level before has this flag on: keep it on.");
  }
  if (names.every((name) => flags[name] === false || before[name] === true)) {
    fault("bad-level", [...path, "flags"], "Turn on a flag that the level before has off.");
  }
}
