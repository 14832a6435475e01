// The page of `story export`. It is drawn with Preact, which leaves room for the engine in 300 KB.
import { loadGame } from "@tickwork/turn-pipeline";
import { h, render } from "preact";
import type { PlayData } from "../data.ts";
import { PlayPage } from "./page.tsx";
import { Session } from "./session.ts";
import "./play.css";

const data: PlayData = JSON.parse(document.getElementById("data")?.textContent ?? "");
const game = loadGame(data.game);
document.title = game.title;
document.documentElement.lang = game.about.language;
render(
  h(PlayPage, { session: new Session(game, data.seed) }),
  document.getElementById("page") as HTMLElement,
);
