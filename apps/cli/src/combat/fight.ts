// A person's side of a duel, from a terminal or from piped lines.
import { botDraws, duelBot } from "@tickwork/combat-bots";
import {
  accountOf,
  type Catalog,
  type DuelAction,
  type DuelEvent,
  type DuelLog,
  type DuelSnapshot,
  type DuelView,
  type Pair,
  startDuel,
} from "@tickwork/combat-engines";
import { defendingLevel, type Ticket } from "@tickwork/combat-ratings";
import { didYouMean, quote } from "@tickwork/documents";
import { Interrupted } from "../shell/exit.ts";
import { note } from "../shell/output.ts";
import { Terminal } from "../shell/terminal.ts";
import { bar, dim, type Line, table } from "../shell/text.ts";
import { passageLines } from "./account.ts";
import { namesOf } from "./settlement.ts";

type Pet = DuelView["own"]["active"];

function roundLines({ own, foe }: DuelView, names: Pair<string>): Line[] {
  const sides = [own, foe].map(({ active: pet, pets, activeIndex }, slot) => [
    names[slot],
    `${pet.species.id} (${pet.species.temperament})`,
    `${pet.hp}/${pet.hpMax}`,
    bar(pet.hp / pet.hpMax, 10),
    `${pet.stamina}/${pet.staminaMax}`,
    pets.flatMap(({ species }, i) => (i > activeIndex ? species.id : [])).join(", "),
  ]);
  const { species, stamina, staminaMax } = own.active;
  const choices = species.facing(foe.active.species).plain.map((deed, i) => {
    const effects = [
      deed.damage > 0 && `${deed.damage} damage${[" (weak)", "", " (strong)"][deed.chart + 1]}`,
      species.moves[i]?.effect.type === "priority" && "goes first",
      deed.blockPct > 0 && `blocks ${deed.blockPct}%`,
      deed.heal > 0 && `heals ${deed.heal}`,
      deed.sap > 0 && `saps ${deed.sap} stamina`,
      deed.move === null && `gains ${staminaMax >> 1} stamina`,
    ];
    const effect = deed.cost > stamina ? "too little stamina" : effects.filter(Boolean).join(", ");
    return [i + 1, deed.move ?? "rest", deed.cost, effect];
  });
  return [
    "",
    ...table(["", "pet", "hp", "", "stamina", "to come"], sides, [0, 1, 3, 5]),
    ...table(["", "move", "cost", ""], choices, [1, 3]),
  ];
}

/** The action that a line names, or why it names none. */
function actionOf(line: string, { species, stamina }: Pet): DuelAction | string {
  const word = line.toLowerCase().replace(/[\s-]+/g, "_");
  const words = [...species.moves.map(({ id }) => id), "rest", "forfeit"];
  const choice = /^[1-5]$/.test(word) ? Number(word) - 1 : words.indexOf(word);
  if (choice < 0) {
    return `${quote(line)} is no choice. Type 1 to 5, a move's name, or forfeit.${didYouMean(word, words)}`;
  }
  const cost = species.costs[choice];
  if (cost <= stamina) return species.actionOf(choice);
  return `${words[choice]} costs ${cost} stamina, and ${species.id} has ${stamina}.`;
}

/** Gives the log, or null if the input ends first. Throws Interrupted on Ctrl-C. */
export async function fight(
  catalog: Catalog,
  ticket: Ticket,
  screen: { readonly stream: NodeJS.WriteStream; show(lines: readonly Line[]): void },
): Promise<DuelLog | null> {
  const snapshots = ticket.snapshots as [DuelSnapshot, DuelSnapshot];
  const duel = startDuel(catalog, { ...ticket, snapshots });
  const [bot, draws] = [duelBot(catalog, defendingLevel(ticket)), botDraws(ticket.seed, 1)];
  const names = namesOf(ticket);
  const events: DuelEvent[] = [];

  const terminal = new Terminal(screen.stream);
  async function ask(): Promise<DuelAction | null> {
    for (;;) {
      terminal.prompt();
      const line = await terminal.next();
      if (terminal.isInterrupted) throw new Interrupted();
      if (line === null) return null;
      if (line === "") continue;
      if (!terminal.isLive) screen.show([dim(`> ${line}`)]);
      const action = actionOf(line, duel.view(0).own.active);
      if (typeof action !== "string") return action;
      note(action);
    }
  }

  try {
    screen.show([dim("Each round, type a move's number or name. To give up, type forfeit.")]);
    while (!duel.outcome()) {
      screen.show(roundLines(duel.view(0), names));
      const action = await ask();
      if (action === null) return null;
      const played = duel.play([action, bot(duel.view(1), draws)]);
      if ("error" in played) throw new Error(`The duel refused a move: ${played.error.detail}.`);
      events.push(...played.ok.events);
      const account = accountOf({ engine: "duel", events, inputs: { snapshots } }, { names });
      screen.show(account.slice(-1).flatMap(passageLines));
    }
    return duel.log();
  } finally {
    terminal.close();
  }
}
