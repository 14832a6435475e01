// Tickets and settled matches, in words.
import type { BattleEngine } from "@tickwork/combat-bots";
import { loadoutText } from "@tickwork/combat-bots/internal";
import { type AnyTicket, defendingLevel, type MatchRecord } from "@tickwork/combat-ratings";
import type { RatingChange, Settlement } from "@tickwork/combat-ratings/postgres";
import { note } from "../shell/output.ts";
import { bold, count, type Line, number, signed } from "../shell/text.ts";

export const timeOf = (epochMs: number): string =>
  new Date(epochMs).toISOString().replace(/\.\d+Z$/, "Z");

const botName = (level: number): string => `level ${level} bot`;

export function namesOf(ticket: AnyTicket): [string, string] {
  return [ticket.attacker_fid, ticket.defender_fid ?? botName(defendingLevel(ticket))];
}

export function defenderOf({ defender_fid, bot_ref }: MatchRecord): string {
  return bot_ref?.bot ? botName(bot_ref.manifest_level) : String(defender_fid);
}

export function ticketLines(engine: BattleEngine, ticket: AnyTicket): Line[] {
  return [
    bold(`A ${ticket.engine} ticket, ${ticket.match_id}, open until ${timeOf(ticket.expires_at)}`),
    ...namesOf(ticket).map(
      (name, slot) => `${name}: ${loadoutText(engine, ticket.snapshots[slot])}`,
    ),
  ];
}

export function noteExpired(expired: readonly Settlement[]): void {
  for (const { record, attacker } of expired) {
    const cost = `rating ${attacker.before} to ${attacker.after}`;
    note(`The ${record.engine} ticket ${record.match_id} ran out, and is a loss: ${cost}.`);
  }
}

export function settlementLines(settlement: Settlement): Line[] {
  const { record, reason, attacker, defender, payout } = settlement;
  const names = [record.attacker_fid, defenderOf(record)];
  const result = record.winner === "draw" ? "a draw" : `${names[record.winner]} wins`;
  const change = (name: string, { before, after, games }: RatingChange): string =>
    `${name}: rating ${before} to ${after} (${signed(after - before)}), after ${count(games, "game")}`;
  return [
    bold(`Match ${record.match_id}, ${record.status}: ${result}`),
    ...(reason === null ? [] : [reason]),
    ...(reason !== null && record.inputs ? ["The result of the server's replay stands."] : []),
    change(names[0], attacker),
    ...(defender ? [change(names[1], defender)] : []),
    ...(payout > 0 ? [`${names[0]} is paid ${number(payout, 16)}`] : []),
  ];
}
