import { expect, test } from "vitest";
import { kFactor } from "./elo.ts";
import { expectedScore, NEWCOMER, rateMatch, tierOf } from "./index.ts";
import { fixture } from "./testing/matches.ts";

const { expected_score, updates, payouts, sequence } = fixture("vectors/combat-ratings.json");
const WINNERS = { win: 0, draw: "draw", loss: 1 };

test.each(expected_score)("the expected score at $difference", ({ difference, expected_ppm }) => {
  expect(expectedScore(1000 + difference, 1000)).toBe(expected_ppm);
});

test.each(updates)("update: $name", ({ rating, games, opponent_rating, result, bot, expected }) => {
  const { attacker } = rateMatch({
    attacker: { rating, games },
    defender: bot ? opponent_rating : { rating: opponent_rating, games: 0 },
    winner: WINNERS[result],
    basePayout: 0,
    payoutTable: sequence.table,
  });
  const expected_ppm = expectedScore(rating, opponent_rating);
  expect({ ...attacker, k: kFactor(games, bot), expected_ppm }).toEqual(expected);
});

test.each(payouts)("payout: $name", ({ rating, opponent_rating, expected, ...vector }) => {
  const { payout } = rateMatch({
    attacker: { rating, games: 0 },
    defender: opponent_rating,
    winner: WINNERS[vector.result],
    basePayout: vector.base_payout,
    payoutTable: vector.table,
  });
  expect([tierOf(opponent_rating) - tierOf(rating), payout]).toEqual([
    expected.tier_gap,
    expected.payout,
  ]);
});

test("a sequence of records ends in the published ratings", () => {
  const standings = new Map();
  // That a repeated record is not applied is the store's rule, and is tested there.
  for (const record of sequence.records.filter(({ expected }) => expected.applied)) {
    const [own, other] = [record.attacker_fid, record.defender_fid].map(
      (fid) => `${fid} ${record.engine}`,
    );
    const { attacker, defender, payout } = rateMatch({
      attacker: standings.get(own) ?? NEWCOMER,
      defender: record.bot_rating ?? standings.get(other) ?? NEWCOMER,
      winner: record.winner,
      basePayout: record.base_payout,
      payoutTable: sequence.table,
    });
    const ratings = { attacker_rating: attacker.rating, defender_rating: defender?.rating ?? null };
    expect({ applied: true, ...ratings, payout }).toEqual(record.expected);
    standings.set(own, attacker);
    if (defender) standings.set(other, defender);
  }
  expect(standings).toEqual(
    new Map(sequence.final.map(({ fid, engine, ...standing }) => [`${fid} ${engine}`, standing])),
  );
});
