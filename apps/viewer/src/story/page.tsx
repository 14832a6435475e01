import type { Exploration } from "@tickwork/turn-pipeline";
import { type ReactNode, useRef, useState } from "react";
import { Choice } from "../ui/fields.tsx";
import { count, number, percent } from "../ui/format.ts";
import { Badge, Card, Figures, numbered, Page, Table } from "../ui/layout.tsx";
import { mount } from "../ui/mount.ts";
import { StoryMap } from "./map.tsx";
import "./story.css";

function StoryPage({ data: found }: { data: Exploration }): ReactNode {
  const { game, runs, turns, seed, coverage, nodes, endings, deadEnds, faults } = found;
  const [selected, select] = useState(
    Math.max(
      0,
      nodes.findIndex(({ isStart }) => isStart),
    ),
  );
  const side = useRef<HTMLElement>(null);
  const showPath = (id: string): void => {
    select(nodes.findIndex((node) => node.id === id));
    side.current?.focus();
  };
  const share = (part: number): string => percent(part / runs, 1);
  const troubles = [
    ...deadEnds.map(({ title, searchedTurns, runs }) => [
      "dead end",
      `${title}: no way on was found in ${count(searchedTurns, "turn")}.`,
      runs,
    ]),
    ...faults.map(({ kind, problem: { file, line, message }, runs }) => [
      kind,
      `${file ? `${file}:${line ?? 1}  ` : ""}${message}`,
      runs,
    ]),
  ];
  const missed = (["nodes", "events", "stages", "choices", "texts"] as const).flatMap((kind) =>
    found[kind]
      .filter(({ runs }) => runs === 0)
      .map(({ id, title }) => [kind.slice(0, -1), id, title]),
  );
  return (
    <Page
      kind="Story"
      title={game.title}
      lead={`${count(runs, "run")} of up to ${count(turns, "turn")} from seed ${seed}, by an automatic player that seeks out the unseen.`}
    >
      <Card
        title="Coverage"
        tools={
          <Badge tone={found.passed ? "good" : "bad"}>
            {count(deadEnds.length, "dead end")} and {count(faults.length, "fault")} found
          </Badge>
        }
      >
        <Figures
          items={Object.entries(coverage).map(([kind, { reached, total }]) => [
            kind,
            `${number(reached)} of ${number(total)}`,
          ])}
        />
        {troubles.length > 0 && (
          <Table
            name="Dead ends and faults"
            wraps
            header={["kind", "what", "runs"]}
            rows={troubles}
            left={[0, 1]}
          />
        )}
      </Card>
      <Card
        title="Map"
        note="Each node shows the share of runs that reached it. What is dashed was never reached or taken."
      >
        <div className="with-side">
          <StoryMap found={found} selected={selected} onSelect={select} />
          <aside className="side stack" aria-label="Selected node" ref={side} tabIndex={-1}>
            <Choice
              label="Node"
              options={nodes.map(({ title }, i) => [String(i), title])}
              value={String(selected)}
              onChange={(index) => select(Number(index))}
            />
            <NodeDetail found={found} node={nodes[selected]} />
          </aside>
        </div>
      </Card>
      <div className="columns">
        <Card title="Endings" note="These are the automatic player's shares, not people's.">
          <Table
            name="Endings"
            wraps
            header={["ending", "runs", "share", "short path"]}
            rows={[
              ...endings.map(({ id, title, runs, scenario }) => [
                title,
                runs,
                share(runs),
                scenario && (
                  <button
                    key={id}
                    type="button"
                    aria-label={`Show the path to ${title}`}
                    onClick={() => showPath(id)}
                  >
                    {count(scenario.steps.length, "turn")}
                  </button>
                ),
              ]),
              ["(none in time)", found.unfinished, share(found.unfinished), ""],
            ]}
          />
        </Card>
        <Card title="Not reached" note="More runs or turns, or a language model, may reach these.">
          {missed.length > 0 ? (
            <Table
              name="Not reached"
              header={["kind", "id", "title"]}
              rows={missed}
              left={[0, 1, 2]}
            />
          ) : (
            <p>Everything was reached.</p>
          )}
        </Card>
      </div>
    </Page>
  );
}

function NodeDetail({
  found,
  node,
}: {
  found: Exploration;
  node: Exploration["nodes"][number];
}): ReactNode {
  const choices = found.choices.filter(({ owner }) => owner === node.id);
  const path = [...found.endings, ...found.deadEnds].find(({ id }) => id === node.id)?.scenario
    ?.steps;
  return (
    <>
      <p>
        <code>{node.id}</code> was reached in {number(node.runs)} of {count(found.runs, "run")}.
      </p>
      {choices.length > 0 && (
        <Table
          name="Choices"
          header={["choice", "runs"]}
          rows={choices.map(({ title, runs }) => [title, runs])}
        />
      )}
      {path && <h3>A short path here</h3>}
      {path && (
        <ol>
          {numbered(path).map(([i, step]) => (
            <li key={i}>{step.name}</li>
          ))}
        </ol>
      )}
    </>
  );
}

mount(StoryPage);
