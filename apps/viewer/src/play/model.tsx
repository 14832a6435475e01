/** @jsxImportSource preact */
import { openAiModels } from "@tickwork/turn-pipeline/openai";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, type PanelProps } from "./button.tsx";
import { messageOf } from "./session.ts";

const FIELDS = [
  {
    name: "baseUrl",
    label: "Address",
    type: "url",
    placeholder: "http://localhost:11434/v1",
    required: true,
  },
  { name: "writerModel", label: "Model", type: "text", placeholder: "", required: true },
  {
    name: "checkerModel",
    label: "Checking model",
    type: "text",
    placeholder: "The same",
    required: false,
  },
  {
    name: "apiKey",
    label: "Key",
    type: "password",
    placeholder: "If the server needs one",
    required: false,
  },
  {
    name: "timeout",
    label: "Longest silence, in seconds",
    type: "number",
    placeholder: "60",
    required: false,
  },
] as const;

type Settings = Partial<Record<(typeof FIELDS)[number]["name"], string>>;

/** The settings stay in memory alone, since other pages opened from disk can read this one's storage. */
export function ModelPanel({ session }: PanelProps): VNode {
  const [settings, setSettings] = useState<Settings>({});
  const attach = (event: Event): void => {
    event.preventDefault();
    const { baseUrl = "", writerModel = "", checkerModel, apiKey, timeout } = settings;
    try {
      session.models = openAiModels({
        baseUrl,
        writerModel,
        checkerModel: checkerModel || undefined,
        apiKey,
        timeoutSeconds: timeout ? Number(timeout) : undefined,
      });
      session.say(`${writerModel} will tell the story from the next turn.`);
    } catch (error) {
      session.say(messageOf(error));
    }
  };
  const detach = (): void => {
    session.models = undefined;
    setSettings({ ...settings, apiKey: "" });
    session.say("The model is detached.");
  };
  return (
    <form onSubmit={attach}>
      <p class="where">
        The game needs no model. To have a language model tell it, give the address of your own
        OpenAI-compatible server, which must allow requests from this page (CORS). The story and
        your words go there. Nothing that you enter here is stored.
      </p>
      {FIELDS.map(({ name, label, ...input }) => (
        <label key={name} class="field">
          {label}
          <input
            {...(input as object)}
            autocomplete="off"
            autocapitalize="off"
            value={settings[name] ?? ""}
            onInput={(event) => setSettings({ ...settings, [name]: event.currentTarget.value })}
          />
        </label>
      ))}
      <div class="row">
        <button type="submit" class="primary">
          Attach
        </button>
        {session.models && (
          <Button session={session} does={detach}>
            Detach
          </Button>
        )}
      </div>
    </form>
  );
}
