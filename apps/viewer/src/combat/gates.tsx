import { type EngineSummary, foundText, neededText, type Rate } from "@tickwork/combat-bots";
import { type ReactNode, useState } from "react";
import type { GatesData } from "../data.ts";
import { Choice } from "../ui/fields.tsx";
import { count, number, percent, signed } from "../ui/format.ts";
import { Badge, Card, Figures, Page, Table } from "../ui/layout.tsx";
import { Matchups } from "./matchups.tsx";

export function GatesPage({ file, seed, pass, engines }: GatesData): ReactNode {
  const [chosen, choose] = useState((engines.find((each) => !each.pass) ?? engines[0]).engine);
  const summary = engines.find(({ engine }) => engine === chosen) as EngineSummary;
  const { loadouts, members, untried, firstSlot, draws, matches, pairs, moves, culprits } = summary;
  const { loadout, part: member } = summary.nouns;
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
          wraps
          header={["verdict", "engine", "test", "found", "needed"]}
          left={[0, 1, 2, 4]}
          rows={engines.flatMap(({ engine, verdicts }) =>
            verdicts.map((verdict) => [
              <Badge key="verdict" tone={verdict.pass ? "good" : "bad"}>
                {verdict.pass ? "pass" : "fail"}
              </Badge>,
              engine,
              <Marked key="test" name={verdict.what} />,
              foundText(verdict),
              neededText(verdict),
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
        title={`Win rate by ${loadout}, in the ${chosen}`}
        note={`${count(loadouts.length, loadout)}, strongest first. A change is from the report on file, in points. In a mix: used by some unbeatable mix of ${loadout}s, of any size.`}
        tools={
          engines.length > 1 && (
            <Choice
              label="Engine"
              options={engines.map(({ engine }) => engine)}
              value={chosen}
              onChange={choose}
            />
          )
        }
      >
        <Table
          key={chosen}
          name="Loadouts"
          header={[loadout, "win rate", "change", "in a mix"]}
          rowsAtFirst={Math.max(8, 1 + loadouts.findLastIndex(({ faults }) => faults.length > 0))}
          rows={loadouts.map((each) => [
            <Marked key="name" name={each.name} fault={each.faults.join("; ")} />,
            ...rated(each),
            each.inSupport ? "yes" : "",
          ])}
        />
      </Card>
      <Card title="Matchups" note="At the top level. A draw counts as half a win.">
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
            header={[member, "win rate", "change", `${loadout}s`, "in a mix"]}
            rows={members.map((each) => [
              <Marked key="name" name={each.name} fault={each.id === culprits?.part && BLAME} />,
              ...rated(each),
              each.loadouts,
              each.inSupport,
            ])}
          />
        </Card>
        <div className="stack">
          {pairs.length > 0 && (
            <Card
              title="Strong together"
              note="Pairs that win more together than either does without the other."
            >
              <Table
                name="Pairs"
                header={["pair", "win rate", "with only one", `${loadout}s`]}
                rowsAtFirst={6}
                rows={pairs.map((each) => [
                  <Marked
                    key="name"
                    name={each.name}
                    fault={String(each.ids) === String(culprits?.pair) && BLAME}
                  />,
                  percent(each.rate, 1),
                  percent(each.alone, 1),
                  each.loadouts,
                ])}
              />
            </Card>
          )}
          {moves.length > 0 && (
            <Card
              title="Moves behind the wins"
              note="First is the move that best explains who wins. A win rate is that of those who rely on the move."
            >
              <Table
                name="Moves"
                header={["move", "win rate", "share of play"]}
                rowsAtFirst={6}
                rows={moves.map((each) => [
                  <Marked
                    key="name"
                    name={each.name}
                    fault={each.id === culprits?.move && BLAME}
                  />,
                  percent(each.rate, 1),
                  percent(each.share, 1),
                ])}
              />
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}

const BLAME = "most to blame";

function Marked({ name, fault }: { name: string; fault?: string | false }): ReactNode {
  return (
    <span className="wrapped">
      {name} {fault && <Badge tone="bad">{fault}</Badge>}
    </span>
  );
}

function rated({ rate, before }: Rate): string[] {
  const points = before === null ? 0 : Math.round(1000 * (rate - before)) / 10;
  return [percent(rate, 1), points === 0 ? "" : signed(points)];
}
