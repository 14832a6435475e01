// Expectimax over whole rounds. A "sum" is a choice's value before it is divided by its weights.
import { type DuelData, type Pet, REST } from "@tickwork/combat-engines/internal";
import { Memo, MISSING, type Usage } from "./memo.ts";
import { CRIT, type Odds, oddsOf, type Pairing, type Replies } from "./pairing.ts";
import { type Tables, type Terms, termsAfter } from "./tables.ts";

type Weights = DuelData["weights"][string];

/** What the searches of two species share, whatever their care. */
export interface Ground {
  readonly pairing: Pairing;
  readonly tables: Tables;
  readonly weights: Weights;
}

/** The estimate of a state is the total of these three parts. */
type Part = (weights: Weights, terms: Terms) => number;
const ownHealth: Part = (weights, terms) => weights.own_hp * terms.ownShare;
const foeHealth: Part = (weights, terms) => -weights.foe_hp * terms.foeShare;
const tempo: Part = (weights, terms) =>
  weights.stamina * terms.staminaLead + weights.faint * terms.faints;

const CHOICES = REST + 1;

/** The search of one pet against another. */
export class Search {
  private readonly pairing: Pairing;
  private readonly tables: Tables;
  private readonly weights: Weights;
  private readonly usage: Usage;
  private readonly odds: Odds;
  private readonly foeOdds: Odds;
  private readonly costs: readonly number[];
  private readonly biases: readonly number[];
  /** By the foe's stamina. */
  private readonly replies: Replies[] = [];
  private readonly decisions: Memo;
  /** For each part, where in `sums` its sum for each choice begins. */
  private readonly ownHealths: Memo;
  private readonly foeHealths: Memo;
  private readonly tempos: Memo;
  private readonly sums: number[] = [];

  constructor(ground: Ground, own: Readonly<Pet>, foe: Readonly<Pet>, usage: Usage) {
    this.pairing = ground.pairing;
    this.tables = ground.tables;
    this.weights = ground.weights;
    this.usage = usage;
    this.odds = oddsOf(own);
    this.foeOdds = oddsOf(foe);
    this.costs = own.species.costs;
    const { bias } = ground.weights;
    this.biases = [...own.species.moves.map(({ kind }) => bias[kind]), bias.rest];
    this.decisions = new Memo(usage);
    this.ownHealths = new Memo(usage);
    this.foeHealths = new Memo(usage);
    this.tempos = new Memo(usage);
  }

  choose(own: Readonly<Pet>, foe: Readonly<Pet>, depth: number): number {
    if (depth === 1) return this.lastRound(own.hp, own.stamina, foe.hp, foe.stamina, true);
    const ownVitals = (own.hp << 10) | own.stamina;
    const foeVitals = (foe.hp << 10) | foe.stamina;
    let choice = this.decisions.get(ownVitals, foeVitals);
    if (choice === MISSING) {
      choice = this.twoRounds(own, foe);
      this.decisions.add(ownVitals, foeVitals, choice);
    }
    return choice;
  }

  private twoRounds(own: Readonly<Pet>, foe: Readonly<Pet>): number {
    const { pairing } = this;
    const { deeds, weights, total } = this.repliesAt(foe.stamina);
    const sums = this.weigh(own.stamina, (deed) => {
      let sum = 0;
      for (let i = 0; i < deeds.length; i++) {
        const goesOn = pairing.play(own.hp, own.stamina, foe.hp, foe.stamina, deed, deeds[i]);
        const { own: next, foe: foeNext } = pairing;
        const value = goesOn
          ? this.lastRound(next.hp, next.stamina, foeNext.hp, foeNext.stamina, false)
          : this.afterFaint();
        sum += weights[i] * value;
      }
      return sum;
    });
    return this.pick(own.stamina, total, (choice) => sums[choice]);
  }

  /**
   * With one round to look ahead, the best choice at the root, or else the best value. Each part
   * of a sum depends on far less than the whole state, so few are ever worked out.
   */
  private lastRound(
    hp: number,
    stamina: number,
    foeHp: number,
    foeStamina: number,
    isRoot: boolean,
  ): number {
    const { sums, costs } = this;
    const { total } = this.repliesAt(foeStamina);
    const { peril } = this.tables.ownRow(hp);
    const foePeril = this.tables.foeRow(foeHp).peril;
    const staminas = 1 + ((stamina << 10) | foeStamina);
    let a = this.ownHealths.get(hp, (total << 8) | foePeril);
    let b = this.foeHealths.get(foeHp, (total << 8) | peril);
    let c = this.tempos.get(staminas, (peril << 8) | foePeril);
    if (a === MISSING) {
      a = this.learn(ownHealth, hp, stamina, foeHp, foeStamina);
      this.ownHealths.add(hp, (total << 8) | foePeril, a);
    }
    if (b === MISSING) {
      b = this.learn(foeHealth, hp, stamina, foeHp, foeStamina);
      this.foeHealths.add(foeHp, (total << 8) | peril, b);
    }
    if (c === MISSING) {
      c = this.learn(tempo, hp, stamina, foeHp, foeStamina);
      this.tempos.add(staminas, (peril << 8) | foePeril, c);
    }
    if (isRoot) return this.pickOfParts(stamina, total, a, b, c);

    let most = -Infinity;
    for (let choice = 0; choice < CHOICES; choice++) {
      if (costs[choice] > stamina) continue;
      const sum = sums[a + choice] + sums[b + choice] + sums[c + choice];
      if (sum > most) most = sum;
    }
    return Math.floor(most / (1000 * total)) | 0;
  }

  /** Works out one part's sums, and gives their place. */
  private learn(
    part: Part,
    hp: number,
    stamina: number,
    foeHp: number,
    foeStamina: number,
  ): number {
    const { tables, weights } = this;
    const own = tables.ownRow(hp).shares;
    const foe = tables.foeRow(foeHp).shares;
    const staminas = tables.staminaRow(stamina, foeStamina);
    const replies = this.repliesAt(foeStamina);
    // A health part serves every stamina, so it needs the moves that this one cannot pay for too.
    const sums = this.weigh(part === tempo ? stamina : this.pairing.own.staminaMax, (deed) =>
      part(weights, termsAfter(own, foe, staminas, deed, replies)),
    );
    this.usage.bytes += 12 * CHOICES;
    return this.sums.push(...sums) - CHOICES;
  }

  /** The sum of each affordable choice, over the deeds that it can turn into. */
  private weigh(stamina: number, after: (deed: number) => number): number[] {
    const { disobeys, plain, crits } = this.odds;
    const resting = after(REST);
    const sums = [0, 0, 0, 0, 1000 * resting];
    for (let move = 0; move < REST; move++) {
      if (this.costs[move] > stamina) continue;
      const using = after(move);
      const critting = this.pairing.ownDeeds[move].damage > 0 ? after(CRIT + move) : using;
      sums[move] = disobeys * resting + plain * using + crits * critting;
    }
    return sums;
  }

  private pickOfParts(stamina: number, total: number, a: number, b: number, c: number): number {
    const { sums } = this;
    return this.pick(stamina, total, (i) => sums[a + i] + sums[b + i] + sums[c + i]);
  }

  /** The affordable choice with the greatest value and bias. The lowest wins a tie. */
  private pick(stamina: number, total: number, sumOf: (choice: number) => number): number {
    let best = REST;
    let most = -Infinity;
    for (let choice = 0; choice < CHOICES; choice++) {
      if (this.costs[choice] > stamina) continue;
      const value = Math.floor(sumOf(choice) / (1000 * total)) + this.biases[choice];
      if (value <= most) continue;
      best = choice;
      most = value;
    }
    return best;
  }

  /** The estimate of the round just played on the stand-ins, in which one fainted. */
  private afterFaint(): number {
    const { pairing, weights } = this;
    const terms = {
      ownShare: pairing.ownShare(),
      foeShare: pairing.foeShare(),
      staminaLead: pairing.staminaLead(),
      faints: pairing.own.hp === 0 ? -1 : 1,
    };
    return ownHealth(weights, terms) + foeHealth(weights, terms) + tempo(weights, terms);
  }

  private repliesAt(stamina: number): Replies {
    this.replies[stamina] ??= this.pairing.repliesOf(this.foeOdds, stamina);
    return this.replies[stamina];
  }
}
