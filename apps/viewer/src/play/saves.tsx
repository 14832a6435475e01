/** @jsxImportSource preact */
import { captureSave } from "@tickwork/turn-pipeline";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, type PanelProps } from "./button.tsx";
import type { Session } from "./session.ts";
import type { Slots } from "./slots.ts";
import { Row } from "./world.tsx";

/** The largest save that the CLI opens. */
const FILE_BYTES_MAX = 32 << 20;

function download({ game }: Session, save: unknown): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob([`${JSON.stringify(save, null, 2)}\n`], { type: "application/json" }),
  );
  link.download = `${game.id}.save.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function open(session: Session, input: HTMLInputElement): Promise<void> {
  const file = input.files?.[0];
  if (!file) return;
  const save =
    file.size > FILE_BYTES_MAX
      ? undefined
      : await file
          .text()
          .then(JSON.parse)
          .catch(() => undefined);
  // Otherwise choosing the same file again would not count as a change.
  input.value = "";
  if (save === undefined) session.say(`${file.name} is not a saved game.`);
  else if (session.pending) session.say("Wait for the turn to end, and open the file again.");
  else session.load({ save });
}

function listOf(slots: Slots): ReturnType<Slots["list"]> {
  try {
    return slots.list();
  } catch {
    // The session has already said that storage is switched off.
    return [];
  }
}

export function SavesPanel({ session }: PanelProps): VNode {
  const { game, state, slots } = session;
  const [doomed, setDoomed] = useState("");
  const remove = (name: string): void => {
    setDoomed(name);
    if (name === doomed && session.store(() => slots.remove(name))) session.say("Deleted.");
  };
  return (
    <>
      <p class="where">
        This browser keeps your game after every turn. A file takes it to another device.
      </p>
      <div class="row">
        <Button session={session} class="primary" does={() => session.save()}>
          Save in a new slot
        </Button>
        <Button session={session} does={() => download(session, captureSave(game, state))}>
          Download a file
        </Button>
        <label class="file">
          Open a file
          <input
            class="unseen"
            type="file"
            accept=".json,application/json"
            onChange={(event) => open(session, event.currentTarget)}
          />
        </label>
        <Button session={session} does={() => session.restart()}>
          Start over
        </Button>
      </div>
      <ul class="rows slots" aria-label="Slots">
        {listOf(slots).map((slot) => (
          <Row key={slot.name} name={slot.label} note={new Date(slot.time).toLocaleString()}>
            <Button session={session} label={`Load ${slot.label}`} does={() => session.load(slot)}>
              Load
            </Button>
            <Button
              session={session}
              label={`Download ${slot.label}`}
              does={() => download(session, slot.save)}
            >
              Download
            </Button>
            <Button
              session={session}
              label={`${doomed === slot.name ? "Really delete" : "Delete"} ${slot.label}`}
              does={() => remove(slot.name)}
            >
              {doomed === slot.name ? "Really delete" : "Delete"}
            </Button>
          </Row>
        ))}
      </ul>
    </>
  );
}
