/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type PanelProps } from "./button.tsx";
import { ModelPanel } from "./model.tsx";
import { SavesPanel } from "./saves.tsx";
import { Choices, Cover, Passages } from "./story.tsx";
import { InventoryPanel, PlacesPanel, ShopPanel, StatusPanel } from "./world.tsx";

const PANELS = {
  Status: StatusPanel,
  Items: InventoryPanel,
  Shop: ShopPanel,
  Places: PlacesPanel,
  Saves: SavesPanel,
  Model: ModelPanel,
};

type PanelName = keyof typeof PANELS;

const NAMES = Object.keys(PANELS) as PanelName[];
const BEFORE_PLAY: readonly PanelName[] = ["Saves", "Model"];

/** As in play.css: from this width a panel stands beside the story, and below it under the story. */
const isWide = (): boolean => matchMedia("(min-width: 56rem)").matches;

export function PlayPage({ session }: PanelProps): VNode {
  const [, redraw] = useState(0);
  const [chosen, setChosen] = useState<PanelName | null>(isWide() ? "Status" : null);
  const [spoken, setSpoken] = useState("");
  const [story, side] = [useRef<HTMLElement>(null), useRef<HTMLElement>(null)];
  session.onChange = () => redraw((count) => count + 1);
  const { game, state, pending, now } = session;
  const latest = now.entries.at(-1);
  const names = state.turn > 0 ? NAMES : BEFORE_PLAY;
  const open = chosen && names.includes(chosen) ? chosen : null;

  // A screen reader reads a new turn because the focus moves to it. A player at work in a panel or
  // a text field keeps the focus, and hears the turn from a live region.
  useLayoutEffect(() => {
    const article = story.current?.querySelector<HTMLElement>("article:last-of-type");
    const isBusy = document.activeElement?.matches("aside *, header *, input");
    if (isBusy) setSpoken(latest?.passages.map(({ text }) => text).join(" ") ?? "");
    else article?.focus({ preventScroll: true });
    article?.scrollIntoView({ block: "start" });
  }, [latest?.id]);
  useLayoutEffect(() => {
    story.current?.querySelector(".pending")?.scrollIntoView({ block: "end" });
  }, [pending, pending?.prose]);

  const show = (name: PanelName): void => {
    setChosen(name);
    requestAnimationFrame(() =>
      side.current?.querySelector<HTMLElement>("section:not([hidden])")?.focus(),
    );
  };
  return (
    <div class="game">
      <header>
        <h1>{game.title}</h1>
        <Button session={session} isOff={!session.canUndo} does={() => session.undo()}>
          Undo
        </Button>
      </header>
      <main ref={story} aria-busy={pending !== undefined}>
        {state.turn === 0 && <Cover session={session} />}
        {session.isCutShort && <p class="place">Earlier turns are not shown.</p>}
        {now.entries.map(({ id, passages }) => (
          <article key={id} tabIndex={-1} class={id === latest?.id ? undefined : "earlier"}>
            <Passages passages={passages} />
          </article>
        ))}
        {pending && (
          <div class="pending">
            <p>{pending.prose || "The model is writing…"}</p>
            <button type="button" onClick={() => pending.stop.abort()}>
              Stop
            </button>
          </div>
        )}
        {state.turn > 0 && <Choices session={session} onShop={() => show("Shop")} />}
      </main>
      <div class="messages" role="status">
        {[session.storageFault, session.message].filter(Boolean).map((text) => (
          <p key={text}>{text}</p>
        ))}
      </div>
      <p class="unseen" aria-live="polite">
        {spoken}
      </p>
      <aside ref={side}>
        <nav aria-label="Panels">
          {names.map((name) => (
            <button
              key={name}
              type="button"
              aria-expanded={name === open}
              aria-controls={name}
              onClick={() => setChosen(name === open ? null : name)}
            >
              {name}
            </button>
          ))}
        </nav>
        {names.map((name) => {
          const Panel = PANELS[name];
          // The model's form stays in the page when it is hidden, and so keeps what was typed.
          return (
            <section key={name} id={name} aria-label={name} tabIndex={-1} hidden={name !== open}>
              {(name === open || name === "Model") && <Panel session={session} />}
            </section>
          );
        })}
      </aside>
    </div>
  );
}
