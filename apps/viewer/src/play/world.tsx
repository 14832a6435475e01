/** @jsxImportSource preact */
// The panels that show the game's world: status, what is carried, shops and places.
import {
  type Action,
  type Surroundings,
  statusOf,
  summaryOf,
  surroundingsOf,
} from "@tickwork/turn-pipeline";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Button, type PanelProps } from "./button.tsx";

export function Row(props: { name: string; note?: string; children?: ComponentChildren }): VNode {
  return (
    <li>
      <div>
        <b>{props.name}</b>
        {props.note && <small>{props.note}</small>}
      </div>
      <div class="row">{props.children}</div>
    </li>
  );
}

const counted = ({ name, count }: { name: string; count: number }): string =>
  count > 1 ? `${name} ×${count}` : name;
const othersIn = ({ people }: Surroundings): Surroundings["people"] =>
  people.filter(({ id }) => id !== "player");

export function StatusPanel({ session: { game, state } }: PanelProps): VNode {
  const { where, people, flags } = statusOf(game, state);
  return (
    <>
      <p class="where">{where}</p>
      {people.map(({ id, name, meters, modifiers }) => (
        <div key={id}>
          <h3>{name}</h3>
          <dl>
            {meters.map(({ id, name, icon, text, value, min, max, format }) => (
              <div key={id}>
                <dt>
                  {name}
                  {icon && <span aria-hidden> {icon}</span>}
                </dt>
                <dd>{text}</dd>
                {format !== "currency" && (
                  <span class="bar" style={{ "--share": (value - min) / (max - min) }} />
                )}
              </div>
            ))}
          </dl>
          {modifiers.length > 0 && <p class="changes">{modifiers.join(", ")}</p>}
        </div>
      ))}
      {flags.length > 0 && <h3>Notes</h3>}
      <dl>
        {flags.map(({ label, text }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

type Carried = Surroundings["carried"][number];

/** Each button's verb, what follows the thing's name in its full label, and its action. */
function deedsOn({ id: item_id, can }: Carried, here: Surroundings): [string, string, Action][] {
  const dress = (op: string, condition?: string): Action => ({
    action_type: "clothing",
    item_id,
    extra: { op, condition },
  });
  const deeds: Record<Carried["can"][number], [string, string, Action][]> = {
    use: [["Use", "", { action_type: "use", item_id }]],
    give: othersIn(here).map(({ id, name }) => [
      "Give",
      ` to ${name}`,
      { action_type: "give", item_id, target: id },
    ]),
    drop: [["Drop", "", { action_type: "inventory", item_id, extra: { op: "drop" } }]],
    put_on: [["Wear", "", dress("put_on")]],
    take_off: [["Take off", "", dress("take_off")]],
    open: [["Open", "", dress("state", "opened")]],
    close: [["Close", "", dress("state", "intact")]],
  };
  return can.flatMap((deed) => deeds[deed]);
}

export function InventoryPanel({ session }: PanelProps): VNode {
  const here = surroundingsOf(session.game, session.state);
  if (here.carried.length === 0) return <p>You have nothing.</p>;
  return (
    <ul class="rows">
      {here.carried.map((thing) => (
        <Row
          key={`${thing.kind} ${thing.id}`}
          name={counted(thing) + (thing.worn ? " (worn)" : "")}
          note={thing.description}
        >
          {deedsOn(thing, here).map(([verb, rest, action]) => (
            <Button
              key={`${verb} ${action.target}`}
              session={session}
              does={action}
              label={`${verb} ${thing.name}${rest}`}
            >
              {verb + rest}
            </Button>
          ))}
        </Row>
      ))}
    </ul>
  );
}

export function ShopPanel({ session }: PanelProps): VNode {
  const { game, state } = session;
  const { shops } = surroundingsOf(game, state);
  const { economy, meters } = summaryOf(game, state);
  const money = (amount: number): string => `${economy?.symbol ?? ""}${amount.toFixed(2)}`;
  if (shops.length === 0) return <p>There is no shop here.</p>;
  return (
    <>
      {meters.player.money && <p class="where">You have {money(meters.player.money.value)}.</p>}
      {shops.map(({ id, name, closed, merchant, sells, buys }) => (
        <div key={id}>
          <h3>{name}</h3>
          {sells.length === 0 && <p>{closed ?? "Sold out."}</p>}
          <ul class="rows">
            {sells.map((it) => (
              <Row
                key={`buy ${it.id}`}
                name={it.name + (it.locked ? " (locked)" : "")}
                note={`${it.description} ${it.count} left.`}
              >
                <Button
                  session={session}
                  isOff={it.locked}
                  label={`Buy ${it.name} for ${money(it.price)}`}
                  does={{ action_type: "shop_buy", item_id: it.id, extra: { source: merchant } }}
                >
                  Buy for {money(it.price)}
                </Button>
              </Row>
            ))}
            {buys
              .filter(({ price }) => price > 0)
              .map((it) => (
                <Row key={`sell ${it.id}`} name={it.name} note={`You have ${it.count}.`}>
                  <Button
                    session={session}
                    label={`Sell ${it.name} for ${money(it.price)}`}
                    does={{ action_type: "shop_sell", item_id: it.id, target: merchant }}
                  >
                    Sell for {money(it.price)}
                  </Button>
                </Row>
              ))}
          </ul>
        </div>
      ))}
    </>
  );
}

export function PlacesPanel({ session }: PanelProps): VNode {
  const here = surroundingsOf(session.game, session.state);
  const [asked, setAsked] = useState<readonly string[]>([]);
  const others = othersIn(here);
  const with_characters = others.map(({ id }) => id).filter((id) => asked.includes(id));
  if (here.places.length === 0) return <p>You know of nowhere else to go.</p>;
  return (
    <>
      {others.map(({ id, name }) => (
        <label key={id} class="check">
          <input
            type="checkbox"
            checked={asked.includes(id)}
            onChange={({ currentTarget }) =>
              setAsked(currentTarget.checked ? [...asked, id] : asked.filter((it) => it !== id))
            }
          />
          Ask {name} along
        </label>
      ))}
      <ul class="rows">
        {here.places.map(({ id: location, name, zone, locked, methods }) => (
          <Row key={location} name={name + (locked ? " (locked)" : "")} note={zone}>
            {(methods ?? [null]).map((method) => (
              <Button
                key={method}
                session={session}
                isOff={locked}
                label={`Go to ${name}${method ? ` by ${method}` : ""}`}
                does={{
                  action_type: method ? "travel" : "goto",
                  location,
                  with_characters,
                  extra: { method },
                }}
              >
                {method ? `By ${method}` : "Go"}
              </Button>
            ))}
          </Row>
        ))}
      </ul>
    </>
  );
}
