/** @jsxImportSource preact */
import {
  choicesOf,
  type Passage,
  sceneOf,
  statusOf,
  surroundingsOf,
} from "@tickwork/turn-pipeline";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button, type PanelProps } from "./button.tsx";

export function Passages({ passages }: { passages: readonly Passage[] }): VNode {
  return (
    <>
      {Array.from(passages.entries(), ([i, { kind, text }]) =>
        kind === "title" ? (
          <h2 key={i}>{text}</h2>
        ) : (
          <p key={i} class={kind}>
            {text}
          </p>
        ),
      )}
    </>
  );
}

export function Cover({ session }: PanelProps): VNode {
  const { title, about } = session.game;
  const { description, authors, content_warnings } = about;
  return (
    <article class="cover" tabIndex={-1}>
      <h2>{title}</h2>
      {authors.length > 0 && <p class="place">by {authors.join(", ")}</p>}
      {description !== "" && <p>{description}</p>}
      {content_warnings.length > 0 && (
        <p class="notice">Content warnings: {content_warnings.join(", ")}</p>
      )}
      <Button session={session} class="primary" does={{ action_type: "start" }}>
        Begin
      </Button>
    </article>
  );
}

/** What the player can do next. */
export function Choices({ session, onShop }: PanelProps & { onShop: () => void }): VNode {
  const { game, state, models } = session;
  const choices = choicesOf(game, state);
  const { ground, shops } = surroundingsOf(game, state);
  useEffect(() => {
    const choose = ({ key, target, ctrlKey, altKey, metaKey, repeat }: KeyboardEvent): void => {
      const isTyping = (target as Element).matches("input, select");
      const choice = /^[1-9]$/.test(key)
        ? choicesOf(game, session.state)[Number(key) - 1]
        : undefined;
      if (isTyping || ctrlKey || altKey || metaKey || repeat || !choice || choice.disabled) return;
      void session.play({ action_type: "choice", choice_id: choice.id });
    };
    addEventListener("keydown", choose);
    return () => removeEventListener("keydown", choose);
  }, [game, session]);

  if (sceneOf(game, state.node, state).isEnding)
    return (
      <section class="next" aria-label="Choices">
        <Button session={session} class="primary" does={() => session.restart()}>
          Play again
        </Button>
      </section>
    );
  return (
    <section class="next" aria-label="Choices">
      <p class="where">{statusOf(game, state).where}</p>
      <ol class="choices">
        {choices.map(({ id, prompt, disabled, type }, i) => (
          <li key={id} class={type}>
            <Button
              session={session}
              isOff={disabled}
              does={{ action_type: "choice", choice_id: id }}
            >
              <kbd aria-hidden>{i < 9 ? i + 1 : "·"}</kbd>
              <span>
                {prompt}
                {disabled && " (locked)"}
              </span>
            </Button>
          </li>
        ))}
      </ol>
      <div class="row">
        {ground.map(({ id, kind, name }) => (
          <Button
            key={`${kind} ${id}`}
            session={session}
            does={{ action_type: "inventory", item_id: id, extra: { op: "take" } }}
          >
            Take {name}
          </Button>
        ))}
        {shops.some(({ sells, buys }) => sells.length + buys.length > 0) && (
          <Button session={session} does={onShop}>
            Buy or sell
          </Button>
        )}
        <Button session={session} does={() => session.look()}>
          Look around
        </Button>
        <Button session={session} does={{ action_type: "do", action_text: "wait" }}>
          Wait
        </Button>
      </div>
      {models && <FreeText session={session} />}
    </section>
  );
}

function FreeText({ session }: PanelProps): VNode {
  const [text, setText] = useState("");
  const send = async (action_type: "say" | "do"): Promise<void> => {
    if (text.trim() === "") return;
    const before = session.state;
    await session.play({ action_type, action_text: text.trim() });
    // The words stay if the turn failed, so that they need not be typed again.
    if (session.state !== before) setText("");
  };
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        void send("do");
      }}
    >
      <input
        aria-label="Your own words"
        placeholder="Your own words"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button type="submit">Do</button>
      <Button session={session} does={() => send("say")}>
        Say
      </Button>
    </form>
  );
}
