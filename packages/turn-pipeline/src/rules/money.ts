import type { Game } from "../content/game.ts";

export function moneyText({ definition }: Game, amount: number): string {
  return `${definition.economy.currency_symbol}${amount.toFixed(2)}`;
}
