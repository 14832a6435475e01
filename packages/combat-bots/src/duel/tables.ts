// Every round that two species can play, from the engine's own answers to a few probes.
//
// Once it is known who faints in a round, if anyone, each pet's hp afterwards depends only on its
// own hp before, and the staminas only on the staminas. So each pair of deeds is played once for
// each hp, against a foe at full hp and at 1 hp, and once for each pair of staminas.
import type { Usage } from "./memo.ts";
import { DEEDS, type Pairing, type Replies } from "./pairing.ts";

/** An hp row's entry for a pet that faints. Any other entry is thousandths of full hp. */
const FAINTS = -1;
/** A row has two or three probes, and each has an entry for every pair of deeds. */
const PROBE = DEEDS * DEEDS;
const ROW_BYTES = 700;

export interface HpRow {
  readonly shares: Int16Array;
  /** In how many entries the pet faints. Rows with the same peril faint in the same entries. */
  readonly peril: number;
}

/** What the estimate of a state is made of. */
export interface Terms {
  ownShare: number;
  foeShare: number;
  staminaLead: number;
  /** 1 if the foe fainted, -1 if the pet did. */
  faints: number;
}

export class Tables {
  private readonly pairing: Pairing;
  private readonly usage: Usage;
  private readonly ownRows: HpRow[] = [];
  private readonly foeRows: HpRow[] = [];
  private readonly staminaRows = new Map<number, Int16Array>();

  constructor(pairing: Pairing, usage: Usage) {
    this.pairing = pairing;
    this.usage = usage;
  }

  ownRow(hp: number): HpRow {
    return this.ownRows[hp] ?? this.addOwnRow(hp);
  }

  foeRow(hp: number): HpRow {
    return this.foeRows[hp] ?? this.addFoeRow(hp);
  }

  staminaRow(ownStamina: number, foeStamina: number): Int16Array {
    const { pairing } = this;
    const key = (ownStamina << 10) | foeStamina;
    const row =
      this.staminaRows.get(key) ??
      this.probe(3, (deed, reply, probe) => {
        const ownHp = probe === 2 ? 1 : pairing.own.hpMax;
        const foeHp = probe === 1 ? 1 : pairing.foe.hpMax;
        pairing.play(ownHp, ownStamina, foeHp, foeStamina, deed, reply);
        return pairing.staminaLead();
      });
    this.staminaRows.set(key, row);
    return row;
  }

  private addOwnRow(hp: number): HpRow {
    const { pairing } = this;
    this.ownRows[hp] = this.hpRow((deed, reply, probe) => {
      pairing.play(hp, 0, probe === 0 ? pairing.foe.hpMax : 1, 0, deed, reply);
      return pairing.own.hp === 0 ? FAINTS : pairing.ownShare();
    });
    return this.ownRows[hp];
  }

  private addFoeRow(hp: number): HpRow {
    const { pairing } = this;
    this.foeRows[hp] = this.hpRow((deed, reply, probe) => {
      pairing.play(probe === 0 ? pairing.own.hpMax : 1, 0, hp, 0, deed, reply);
      return pairing.foe.hp === 0 ? FAINTS : pairing.foeShare();
    });
    return this.foeRows[hp];
  }

  private hpRow(entry: Entry): HpRow {
    const shares = this.probe(2, entry);
    return { shares, peril: shares.reduce((count, share) => count + Number(share === FAINTS), 0) };
  }

  private probe(probes: number, entry: Entry): Int16Array {
    const row = new Int16Array(probes * PROBE);
    for (let probe = 0, at = 0; probe < probes; probe++) {
      for (let deed = 0; deed < DEEDS; deed++) {
        for (let reply = 0; reply < DEEDS; reply++) row[at++] = entry(deed, reply, probe);
      }
    }
    this.usage.bytes += ROW_BYTES;
    return row;
  }
}

type Entry = (deed: number, reply: number, probe: number) => number;

/** The terms after one of the pet's deeds, summed by weight over the foe's replies. */
export function termsAfter(
  own: Int16Array,
  foe: Int16Array,
  stamina: Int16Array,
  deed: number,
  { deeds, weights }: Replies,
): Terms {
  let ownShare = 0;
  let foeShare = 0;
  let staminaLead = 0;
  let faints = 0;
  for (let i = 0; i < deeds.length; i++) {
    const cell = deed * DEEDS + deeds[i];
    const weight = weights[i];
    if (foe[cell] === FAINTS && own[PROBE + cell] !== FAINTS) {
      ownShare += weight * own[PROBE + cell];
      staminaLead += weight * stamina[PROBE + cell];
      faints += weight;
    } else if (own[cell] === FAINTS) {
      foeShare += weight * foe[PROBE + cell];
      staminaLead += weight * stamina[2 * PROBE + cell];
      faints -= weight;
    } else {
      ownShare += weight * own[cell];
      foeShare += weight * foe[cell];
      staminaLead += weight * stamina[cell];
    }
  }
  return { ownShare, foeShare, staminaLead, faints };
}
