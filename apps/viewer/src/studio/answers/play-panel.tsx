import { type ReactNode, useMemo, useState } from "react";
import type { Subject } from "../../economy/questions.ts";
import { NumberField } from "../../ui/fields.tsx";
import { number, signed } from "../../ui/format.ts";
import { Card, numbered, Table } from "../../ui/layout.tsx";
import { Player } from "../../ui/player.tsx";
import { type Work, WorkStatus } from "../../ui/work.tsx";
import type { Loaded } from "../read.ts";
import { useStudioWork } from "../use-work.ts";
import type { Act, Played } from "./play.ts";

export interface Play {
  readonly work: Work<Played>;
  readonly seed: number;
  readonly step: number;
  readonly last: number;
  goTo(step: number): void;
  restart(seed: number): void;
  take(name: string): void;
}

/** Without a subject, nothing is played. */
export function usePlay(subject: Subject | undefined): Play {
  const [own, setOwn] = useState<{ seed?: number; acts: readonly Act[]; step: number }>({
    acts: [],
    step: 0,
  });
  const { acts, seed = subject?.config.baseSeed ?? 1 } = own;
  const last = subject?.config.steps ?? 0;
  const wanted = Math.min(own.step, last);
  const request = useMemo(
    () => subject && { subject, seed, acts, step: wanted },
    [subject, seed, acts, wanted],
  );
  const work = useStudioWork("play", request);
  const step = work.answer?.hasEnded && !work.busy ? work.answer.step : wanted;
  return {
    work,
    seed,
    step,
    last,
    goTo: (to) => setOwn({ ...own, step: to }),
    restart: (to) => setOwn({ seed: to, acts: [], step: 0 }),
    // An action in the past starts another future.
    take: (name) =>
      setOwn({ ...own, step, acts: [...acts.filter(([at]) => at <= step), [step, name]] }),
  };
}

const LINES_MAX = 200;

export function PlayPanel({
  play,
  loaded,
  isOutdated,
}: {
  play: Play;
  loaded: Loaded;
  isOutdated: boolean;
}): ReactNode {
  const { work, seed, step, last } = play;
  const { rows = [], story = [], actions = [], hasEnded } = work.answer ?? {};
  const { titles, time } = loaded.words;
  const costOf = (cost: Readonly<Record<string, number>>): string =>
    Object.entries(cost)
      .map(([id, amount]) => `${number(amount)} ${id}`)
      .join(", ");
  return (
    <div className={isOutdated ? "live stale" : "live"}>
      <Card
        title="One player"
        note={hasEnded ? "The run has ended." : "The diagram shows this run too."}
        busy={work.busy}
        tools={
          <>
            <NumberField label="Player's seed" value={seed} onChange={play.restart} />
            <button type="button" onClick={() => play.restart(seed)}>
              Start again
            </button>
          </>
        }
      >
        <WorkStatus work={work} />
        <Player unit={time.step} last={last} at={step} onMove={play.goTo} />
        {actions.length > 0 && (
          <fieldset className="chips actions">
            <legend className="note">What the player can do now</legend>
            {actions.slice(0, LINES_MAX).map((action) => (
              <button
                key={action.name}
                type="button"
                disabled={!action.ok}
                onClick={() => play.take(action.name)}
              >
                {action.label}
                {action.element !== undefined && ` ${action.element}`}
                <small>{action.ok ? costOf(action.cost) : action.message}</small>
              </button>
            ))}
            {actions.length > LINES_MAX && (
              <p className="note">And {number(actions.length - LINES_MAX)} more.</p>
            )}
          </fieldset>
        )}
        <Table
          name="The player's values"
          header={["", "now", "change"]}
          rowsAtFirst={14}
          rows={rows.map(([id, value, change]) => [
            titles.get(id) ?? id,
            value ?? "no value",
            change === 0 ? "" : signed(change),
          ])}
        />
        {story.length > 0 && <h3>In this {time.step}</h3>}
        <ol className="story">
          {numbered(story.slice(0, LINES_MAX)).map(([i, line]) => (
            <li key={i}>{line}</li>
          ))}
          {story.length > LINES_MAX && <li>And {number(story.length - LINES_MAX)} more.</li>}
        </ol>
      </Card>
    </div>
  );
}
