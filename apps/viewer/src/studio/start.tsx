import { type ReactNode, useState } from "react";
import { Card, Page } from "../ui/layout.tsx";
import { messageOf } from "../ui/serve.ts";
import { call } from "./files/server.ts";
import type { Template } from "./protocol.ts";

export function Start({ templates }: { templates: readonly Template[] }): ReactNode {
  const [name, setName] = useState("model");
  const [problem, setProblem] = useState<string>();
  const create = (template?: string): Promise<void> =>
    call("create", { name: name.trim(), template }).then(
      () => location.reload(),
      (error) => setProblem(messageOf(error)),
    );
  const buttons = (hasRules: boolean): ReactNode =>
    templates
      .filter((each) => each.hasRules === hasRules)
      .map(({ file, title }) => (
        <button key={file} type="button" onClick={() => create(file)}>
          <b>{file}</b>
          {title !== file && <small>{title}</small>}
        </button>
      ));
  return (
    <Page
      kind="Studio"
      title="Start a model"
      lead="It becomes a text file, in the folder where you started Studio."
    >
      <Card title="Name it">
        <div className="row">
          <label className="field">
            <span>File name</span>
            <input
              value={name}
              spellCheck={false}
              onChange={({ target }) => setName(target.value)}
            />
          </label>
          <button type="button" className="primary" onClick={() => create()}>
            Start from nothing
          </button>
        </div>
        {problem && (
          <p className="problem" role="alert">
            {problem}
          </p>
        )}
      </Card>
      <Card title="Or copy an example with rules" note="Rules say what a player does in each step.">
        <div className="templates">{buttons(true)}</div>
      </Card>
      <Card
        title="Or one with a flow diagram"
        note="Sources, Converters and Gates move resources, as in Machinations."
      >
        <div className="templates">{buttons(false)}</div>
      </Card>
    </Page>
  );
}
