import type { EngineSummary, Rate } from "@tickwork/combat-bots";
import { type ReactNode, useState } from "react";
import type { GatesData } from "../data.ts";
import { Choice } from "../ui/fields.tsx";
import { count, number, percent, signed } from "../ui/format.ts";
import { Badge, Card, Figures, Page, Table } from "../ui/layout.tsx";
import { Matchups } from "./matchups.tsx";

export function GatesPage({ file, seed, pass, engines }: GatesData): ReactNode {
  const [chosen, choose] = useState<string>(engines[0].engine);
  const summary = engines.find(({ engine }) => engine === chosen) as EngineSummary;
  const { loadouts, members, untried, firstSlot, draws, matches } = summary;
  const [loadout, member] = chosen === "duel" ? ["team", "species"] : ["deck", "card"];
  return (
    <Page kind="Combat" title={`Balance gates for ${file}`} lead={`Played from seed ${seed}.`}>
      <Card
        title="Verdicts"
        tools={
          <Badge tone={pass ? "good" : "bad"}>{pass ? "Every gate passes" : "A gate fails"}</Badge>
        }
      >
        <Table
          name="Verdicts"
          header={["verdict", "engine", "test", "found", "needed"]}
          left={[0, 1, 2, 4]}
          rows={engines.flatMap(({ engine, verdicts }) =>
            verdicts.map(({ pass, what, unit, value, relation, limit }) => [
              <Badge key={what} tone={pass ? "good" : "bad"}>
                {pass ? "pass" : "fail"}
              </Badge>,
              engine,
              what,
              unit === "rate" ? percent(value) : value,
              `${relation} ${unit === "rate" ? percent(limit, 0) : limit}`,
            ]),
          )}
        />
        {engines.flatMap(({ engine, advice }) =>
          advice.map((line) => (
            <p key={engine + line} className="sentence">
              In the {engine}: {line}
            </p>
          )),
        )}
      </Card>
      <Card
        title="Matchups"
        note="At the top level. A draw counts as half a win."
        tools={
          <Choice
            label="Engine"
            options={engines.map(({ engine }) => engine)}
            value={chosen}
            onChange={choose}
          />
        }
      >
        <Figures
          items={[
            [`${loadout}s`, number(loadouts.length)],
            ["matches", number(matches)],
            ["first slot's share of wins", percent(firstSlot.rate, 1)],
            ["draws", percent(draws.rate, 1)],
          ]}
        />
        <Matchups key={chosen} summary={summary} noun={loadout} />
      </Card>
      <div className="columns">
        <Card
          title={`Win rate by ${member}`}
          note={untried.length > 0 && `In no ${loadout}, and so not tried: ${untried.join(", ")}.`}
        >
          <Table
            name="Members"
            header={[member, "win rate", "change", `${loadout}s`, "in Nash"]}
            rows={members.map((each) => [each.id, ...rated(each), each.loadouts, each.inSupport])}
          />
        </Card>
        <Card
          title={`Win rate by ${loadout}`}
          note={`${count(loadouts.length, loadout)}, strongest first. A change is from the report on file, in points.`}
        >
          <Table
            name="Loadouts"
            header={[loadout, "win rate", "change", "Nash"]}
            rowsAtFirst={12}
            rows={loadouts.map((each) => [
              each.ids.join(" "),
              ...rated(each),
              each.inSupport ? "yes" : "",
            ])}
          />
        </Card>
      </div>
    </Page>
  );
}

function rated({ rate, before }: Rate): string[] {
  const points = before === null ? 0 : Math.round(1000 * (rate - before)) / 10;
  return [percent(rate, 1), points === 0 ? "" : signed(points)];
}
