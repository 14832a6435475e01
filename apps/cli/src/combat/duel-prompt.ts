// A duel as a person sees it, and types its moves.
import {
  accountOf,
  type Catalog,
  type DuelAction,
  type DuelView,
  displayName,
  type Pair,
  type Passage,
} from "@tickwork/combat-engines";
import type { Client, DuelClient } from "@tickwork/combat-ratings";
import { didYouMean, quote } from "@tickwork/documents";
import { bar, type Line, table } from "../shell/text.ts";
import { passageLines } from "./account.ts";
import type { Prompt } from "./fight.ts";
import { namesOf } from "./settlement.ts";

type Pet = DuelView["own"]["active"];

function roundLines(catalog: Catalog, { own, foe }: DuelView, names: Pair<string>): Line[] {
  const sides = [own, foe].map(({ active: pet, pets, activeIndex }, slot) => [
    names[slot],
    `${pet.species.name} (${displayName(catalog, "type", pet.species.temperament)})`,
    `${pet.hp}/${pet.hpMax}`,
    bar(pet.hp / pet.hpMax, 10),
    `${pet.stamina}/${pet.staminaMax}`,
    pets.flatMap(({ species }, i) => (i > activeIndex ? species.name : [])).join(", "),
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
    return [
      i + 1,
      deed.move === null ? "rest" : displayName(catalog, "move", deed.move),
      deed.cost,
      effect,
    ];
  });
  return [
    "",
    ...table(["", "pet", "hp", "", "stamina", "to come"], sides, [0, 1, 3, 5]),
    ...table(["", "move", "cost", ""], choices, [1, 3]),
  ];
}

/** The action that a line names, or why it names none. */
function actionOf(line: string, { species, stamina }: Pet): { move: DuelAction } | string {
  const fold = (text: string): string => text.toLowerCase().replace(/[\s-]+/g, "_");
  const named = species.moves.find(({ name }) => name !== undefined && fold(name) === fold(line));
  const word = named?.id ?? fold(line);
  const words = [...species.moves.map(({ id }) => id), "rest", "forfeit"];
  const choice = /^[1-5]$/.test(word) ? Number(word) - 1 : words.indexOf(word);
  if (choice < 0) {
    return `${quote(line)} is no choice. Type 1 to 5, a move's name, or forfeit.${didYouMean(word, words)}`;
  }
  const cost = species.costs[choice];
  if (cost <= stamina) return { move: species.actionOf(choice) };
  return `${words[choice]} costs ${cost} stamina, and ${species.name} has ${stamina}.`;
}

/** A duel or a lane so far, in words. */
export function accountSoFar(catalog: Catalog, client: Client): Passage[] {
  const { engine, ticket } = client;
  const played = { engine, events: client.events(), inputs: { snapshots: ticket.snapshots } };
  return accountOf(played as Parameters<typeof accountOf>[0], { names: namesOf(ticket), catalog });
}

export function duelPrompt(catalog: Catalog, client: DuelClient): Prompt {
  return {
    help: "Each round, type a move's number or name. To give up, type forfeit.",
    before: () => roundLines(catalog, client.view(), namesOf(client.ticket)),
    read: (line) => actionOf(line, client.view().own.active),
    after: () => accountSoFar(catalog, client).slice(-1).flatMap(passageLines),
  };
}
