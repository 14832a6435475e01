// The bots as docs/battles/bots.md words them, slowly and with none of the package's code.
import { SplitMix64 } from "@tickwork/determinism";
import { div, stream } from "../../../combat-engines/src/testing/literal.ts";
import { act, affordable, upkeep } from "../../../combat-engines/src/testing/literal-duel.ts";
import { blow, spellHits } from "../../../combat-engines/src/testing/literal-lane.ts";

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
/** The first of the greatest. */
const best = (items, of) =>
  items.map((item) => [item, of(item)]).sort((a, b) => b[1] - a[1])[0]?.[0];
const legal = (pet) => [...affordable(pet), null];
const silent = () => {};

function outcomes(pet, move) {
  if (!move) return [[1000, null, false]];
  const disobeys = div(pet.disobey, 1000);
  const crits = div((1000 - disobeys) * div(pet.crit, 1000), 1000);
  return [
    [disobeys, null, false],
    [crits, move, true],
    [1000 - disobeys - crits, move, false],
  ];
}

function searcher(weights, slot) {
  const bySlot = (own, foe) => (slot === 0 ? [own, foe] : [foe, own]);
  const share = (pet) => div(1000 * pet.hp, pet.stats.hp);
  const stamina = (pet) => (pet.hp > 0 ? pet.stamina : 0);
  const estimate = (own, foe) =>
    weights.own_hp * share(own) -
    weights.foe_hp * share(foe) +
    weights.stamina * (stamina(own) - stamina(foe)) +
    weights.faint * (Number(foe.hp === 0) - Number(own.hp === 0));
  const known = new Map();
  const value = (own, foe, depth) => {
    if (depth === 0 || own.hp === 0 || foe.hp === 0) return estimate(own, foe);
    const key = [own.hp, own.stamina, foe.hp, foe.stamina].join();
    if (!known.has(key)) known.set(key, Math.max(...legal(own).map((a) => q(own, foe, a, depth))));
    return known.get(key);
  };
  const q = (own, foe, action, depth) => {
    const replies = legal(foe).flatMap((reply) => outcomes(foe, reply));
    const total = sum(outcomes(own, action), ([weight, move, crit]) =>
      sum(replies, ([foeWeight, foeMove, foeCrit]) => {
        const [next, foeNext] = [{ ...own }, { ...foe }];
        const pets = bySlot(next, foeNext);
        act(pets, bySlot(move, foeMove), bySlot(crit, foeCrit), silent);
        if (next.hp > 0 && foeNext.hp > 0) upkeep(pets, silent);
        return weight * foeWeight * value(next, foeNext, depth - 1);
      }),
    );
    return div(total, 1e6 * legal(foe).length);
  };
  return q;
}

export function literalDuelBots({ duel }, seed, levels) {
  const source = stream(seed, "bot_policy");
  const draws = [0, 1].map(() => SplitMix64.fromSeed(source.nextBigInt()));
  const choose = (slot, own, foe) => {
    const { depth, blunder_ppm } = duel.bots[levels[slot] - 1];
    if (draws[slot].roll(blunder_ppm)) return legal(own)[draws[slot].bound(legal(own).length)];
    const weights = duel.weights[own.temperament];
    const q = searcher(weights, slot);
    return best(
      legal(own),
      (move) => q(own, foe, move, depth) + weights.bias[move?.kind ?? "rest"],
    );
  };
  return (slot, pets) => {
    const move = choose(slot, pets[slot], pets[1 - slot]);
    return move ? { move: move.id } : { rest: true };
  };
}

const isPusher = ({ kind, targets }) => kind === "unit" && targets !== "units";
const isDefender = ({ kind, targets }) =>
  (kind === "unit" || kind === "building") && targets !== "buildings";

export function literalLaneBots({ lane: { bots, policy } }, _seed, levels) {
  return (slot, { tick, sides, entities }) => {
    const { flags } = bots[levels[slot] - 1];
    const { dds, queue } = sides[slot];
    const flip = (x) => (slot === 0 ? x : 1000 - x);
    const x = ({ position }) => flip(position);
    const hand = queue.slice(0, 4);
    const paid = hand.filter(({ cost }) => 10 * cost <= dds);
    const play = (card, at) => (card ? [{ card_id: card.id, position: flip(at) }] : []);
    const own = entities.filter((each) => each.slot === slot);
    const foes = entities.filter((each) => each.slot !== slot).sort((a, b) => x(a) - x(b));
    const foeUnits = foes.filter(({ card }) => card.kind === "unit");

    if (flags.uses_spells_reactively) {
      const worth = ([{ id, card, hp }, amount]) =>
        id < 4
          ? 1000 * Number(amount >= hp || (id < 2 && tick >= 1800))
          : div(10 * card.cost * Math.min(amount, hp), card.hp);
      const score = ([spell, foe]) => sum(spellHits(entities, slot, spell, foe.position), worth);
      const casts = paid
        .filter(({ kind }) => kind === "spell")
        .flatMap((spell) => foes.map((foe) => [spell, foe]))
        .filter((cast) => 10 * score(cast) >= cast[0].cost * policy.spell_value_pct);
      const [spell, foe] = best(casts, score) ?? [];
      if (spell) return play(spell, x(foe));
    }
    const near = (list) => list.filter((each) => x(each) <= policy.guard_line);
    const hp = (list) => sum(near(list), (each) => each.hp);
    const isOutmatched = hp(foeUnits) > hp(own.filter(({ card }) => isDefender(card)));
    if (flags.defends_towers && isOutmatched && hand.some(isDefender)) {
      const [leader] = foeUnits;
      const score = (card) => div(card.hp * blow(card, leader), card.period);
      return play(best(paid.filter(isDefender), score), Math.min(policy.defend_at, x(leader)));
    }
    const pusher = best(paid.filter(isPusher), (card) => div(card.hp * card.atk, card.period));
    const isOpen = foeUnits.length === 0 && dds - sides[1 - slot].dds >= policy.lead_dds;
    if (flags.punishes_capacity_leads && isOpen && pusher) return play(pusher, 450);
    const isSaving = dds < policy.combo_dds;
    const isPushing = own.some((each) => isPusher(each.card) && x(each) >= 450);
    if (flags.saves_for_combo && (!isSaving || isPushing) && pusher) return play(pusher, 450);
    if ((flags.saves_for_combo || flags.cycles_cheapest) && isSaving) return [];

    const card = flags.cycles_cheapest ? best(hand, ({ cost }) => -cost) : hand[0];
    if (!paid.includes(card)) return [];
    const structure = foes.find(({ id }) => id === 3 - slot) ?? foes.find(({ id }) => id < 2);
    return play(card, { unit: 450, building: policy.defend_at, spell: x(structure) }[card.kind]);
  };
}
