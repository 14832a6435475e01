import { accountOf, type Difference, loadCatalog, logHash } from "@tickwork/combat-engines";
import { formatPath } from "@tickwork/documents";
import { type ReactNode, useMemo, useState } from "react";
import type { BattleData } from "../data.ts";
import { Choice } from "../ui/fields.tsx";
import { Badge, Card, numbered, Page, Table } from "../ui/layout.tsx";
import { Player } from "../ui/player.tsx";
import { Duel } from "./duel.tsx";
import { duelFrames, laneFrames } from "./frames.ts";
import { Lane } from "./lane.tsx";

const TICKS_A_SECOND = 10;

export function BattlePage({ catalog: json, log, difference }: BattleData): ReactNode {
  const [at, move] = useState(() => (difference ? (stepOf(difference) ?? 0) : 0));
  const [speed, setSpeed] = useState("4");
  const { scenes, account, hash } = useMemo(() => {
    const catalog = loadCatalog(json);
    const scenes =
      log.engine === "duel"
        ? duelFrames(catalog, log).map((state) => () => <Duel {...{ catalog, state }} />)
        : laneFrames(catalog, log).map((state) => () => <Lane {...{ catalog, state }} />);
    return { scenes, account: accountOf(log, { catalog }), hash: logHash(log) };
  }, [json, log]);
  const isDuel = log.engine === "duel";
  const sides = log.players.map(
    (player, slot) =>
      `${"AB"[slot]} (${player.bot ? `level ${player.manifest_level} bot` : "person"})`,
  );
  const told = account.filter((passage) => passage.at < at).reverse();
  return (
    <Page
      kind="Combat"
      title={`${difference ? "The log differs from its replay: a" : "A"} ${log.engine} match, seed ${log.seed}`}
      lead={`${sides.join(" against ")}. ${difference ? "In the replay: " : ""}${account.at(-1)?.lines.at(-1)}`}
    >
      {difference && <Departure difference={difference} unit={isDuel ? "round" : "tick"} />}
      <Card
        title="Replay"
        note={`The state as the ${isDuel ? "round" : "tick"} begins.`}
        tools={
          !isDuel && (
            <Choice
              label="Speed"
              options={[
                ["1", "real time"],
                ["4", "fast"],
              ]}
              value={speed}
              onChange={setSpeed}
            />
          )
        }
      >
        <Player
          unit={isDuel ? "round" : "tick"}
          last={scenes.length - 1}
          at={at}
          onMove={move}
          perSecond={isDuel ? 1 : TICKS_A_SECOND * Number(speed)}
        />
        {scenes[at]()}
      </Card>
      <Card title="So far" note="The latest comes first.">
        {told.length === 0 ? (
          <p>Nothing has happened yet.</p>
        ) : (
          <Table
            name="So far"
            header={["when", "what"]}
            left={[0, 1]}
            rowsAtFirst={12}
            rows={told.map(({ title, lines }) => [
              title,
              numbered(lines).map(([i, line]) => <p key={i}>{line}</p>),
            ])}
          />
        )}
        <p className="note">
          {difference ? "The replay's hash" : "Log hash"} <code>{hash}</code>{" "}
          {difference === null && <Badge tone="good">The stored log replays exactly</Badge>}
        </p>
      </Card>
    </Page>
  );
}

/** The round or tick of the replay's first event that differs, if it is an event. */
function stepOf({ path, replayed }: Difference): number | undefined {
  const { round, tick } = Object(path[0] === "events" ? replayed : null);
  return round ?? tick;
}

function Departure({ difference, unit }: { difference: Difference; unit: string }): ReactNode {
  const step = stepOf(difference);
  const when = step === undefined ? "" : `, in ${unit} ${step}`;
  return (
    <Card
      title="First difference"
      note={`At ${formatPath(difference.path)}${when}. The rest of this page shows the replay, not the stored log.`}
      tools={<Badge tone="bad">The log differs from its replay</Badge>}
    >
      <dl className="departure">
        {(["stored", "replayed"] as const).map((side) => (
          <div key={side}>
            <dt>{side}</dt>
            <dd>{difference[side] === null ? "nothing" : JSON.stringify(difference[side])}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
