// The form of each kind of item.
import type { Path } from "@tickwork/documents";
import { isShortForm } from "@tickwork/loop-state";
import { asObject, type Json, longExpression } from "@tickwork/loop-state/editing";
import type { ReactNode } from "react";
import { InspectorFields } from "../../economy/inspector-fields.tsx";
import { Choice } from "../../ui/fields.tsx";
import { connect, put, setField } from "../edit/actions.ts";
import type { Item, Kind } from "../edit/items.ts";
import { move, setIn } from "../edit/yaml-text.ts";
import { useWorkspace } from "../files/context.ts";
import { Adder, Entry, Pairs } from "./bound.tsx";

export interface FormProps {
  readonly item: Item;
  readonly items: readonly Item[];
  readonly model: Json;
  readonly onSelect: (path?: Path) => void;
}

/** Loop Studio's own schemas have no rules, tables or families. */
export const isExtended = (model: Json): boolean =>
  isShortForm(model) || model.schema === "loop-state/graph";

const idsOf = (items: readonly Item[], ...kinds: Kind[]): string[] =>
  items.flatMap(({ id, kind }) => (kinds.includes(kind) ? id : []));

/** Each is a field's key, its label, and an example. */
type Lines = readonly (readonly [field: string, label: string, example?: string])[];

function Fields({
  item,
  lines,
  spell,
}: {
  item: Item;
  lines: Lines;
  spell?: (value: unknown) => unknown;
}): ReactNode {
  return lines.map(([field, label, example]) => (
    <Entry
      key={field}
      label={label}
      placeholder={example}
      value={item.fields[field]}
      write={(text, value) => {
        const spelled =
          field === "label" && value !== undefined ? String(value) : (spell?.(value) ?? value);
        return setField(text, item.path, field, spelled);
      }}
    />
  ));
}

const LABEL = ["label", "Label", "shown in place of the name"] as const;
const FAMILY = ["for", "A family, for", "h in 1..5"] as const;
const ACTIVATIONS = [
  ["automatic", "once a step"],
  ["repeat", "again and again, while it can"],
  ["onStart", "in the first step only"],
  ["interactive", "when the player chooses"],
  ["passive", "when another rule runs it"],
] as const;

function RuleForm({ item, items }: FormProps): ReactNode {
  const workspace = useWorkspace();
  const { path, fields } = item;
  const pools = idsOf(items, "pool");
  const amounts = { noun: "Pool", floor: 2, suggestions: pools };
  return (
    <>
      <Choice
        label="Happens"
        options={ACTIVATIONS}
        value={String(fields.activation ?? "automatic")}
        onChange={(to) =>
          workspace.edit((text) =>
            setField(text, path, "activation", to === "automatic" ? undefined : to),
          )
        }
      />
      <Fields item={item} lines={[["if", "If", "always"]]} />
      <Pairs title="Pay" path={[...path, "pay"]} map={fields.pay} {...amounts} />
      <Pairs title="Gain" path={[...path, "gain"]} map={fields.gain} {...amounts} />
      {typeof fields.do === "object" && fields.do !== null ? (
        <p className="note">Its statements, under “do”, are edited in the text.</p>
      ) : (
        <Fields item={item} lines={[["do", "Then do", "a statement, such as pity = 0"]]} />
      )}
      <Fields
        item={item}
        lines={[
          ["every", "Every", "step; or 7, or week"],
          ["from", "From step"],
          ["for", "For", "h in 1..5"],
          ["choose", "Choose", "lowest hero[h]"],
          LABEL,
        ]}
      />
      <div className="row">
        <button type="button" onClick={() => workspace.edit((text) => move(text, path, -1))}>
          Move earlier
        </button>
        <button type="button" onClick={() => workspace.edit((text) => move(text, path, 1))}>
          Move later
        </button>
      </div>
    </>
  );
}

/** The fields that the offline page's Inspector has too. */
function EngineFields({ item, model }: FormProps): ReactNode {
  const workspace = useWorkspace();
  const usual = item.kind === "converter" && isShortForm(model) && { mode: "pullAll" };
  const change = (fields: Json): boolean =>
    workspace.edit((text) =>
      Object.entries(fields).reduce(
        (rest, [field, value]) => setField(rest, item.path, field, value),
        text,
      ),
    );
  return (
    <InspectorFields
      data={{ kind: item.kind, ...usual, ...item.fields }}
      isExtended={isExtended(model)}
      onChange={change}
    />
  );
}

function Joins({ item, items, onSelect }: FormProps): ReactNode {
  const workspace = useWorkspace();
  const kinds: Kind[] = ["pool", "source", "gate", "converter", "drain", "end"];
  const all = items.filter(({ kind }) => kinds.includes(kind));
  const titled = (title: string): Item[] => all.filter((each) => each.title === title);
  // A node goes by its title, unless another has that too.
  const nodes = all.map(({ id, title }) => (titled(title).length === 1 ? title : id));
  const idOf = (name: string): string => all[nodes.indexOf(name)]?.id ?? name;
  const join = (isState: boolean) => (to: string) => {
    const path = workspace.make((text) => connect(text, item.id, idOf(to), isState));
    if (path) onSelect(path);
    return path !== undefined;
  };
  const rules = item.kind === "pool" ? idsOf(items, "rule") : [];
  return (
    <>
      <Adder label="Flow to" button="Join" suggestions={[...rules, ...nodes]} onAdd={join(false)} />
      <Adder label="State edge to" button="Join" suggestions={nodes} onAdd={join(true)} />
    </>
  );
}

/** Loop Studio writes `@` before each name. */
function withSigns(value: unknown): unknown {
  if (value === undefined) return value;
  const phrase = longExpression(String(value));
  return "value" in phrase ? phrase.value : String(value);
}

export function ItemFields(props: FormProps): ReactNode {
  const { item, items, model } = props;
  const { kind, path, value } = item;
  const families = isExtended(model) ? [FAMILY] : [];
  const fields = (...lines: Lines): ReactNode => <Fields item={item} lines={lines} />;
  const whole = (label: string, example: string): ReactNode => (
    <Entry
      label={label}
      placeholder={example}
      value={value}
      write={(text, to) => setIn(text, path, to ?? null)}
    />
  );
  switch (kind) {
    case "rule":
      return <RuleForm {...props} />;
    case "parameter":
      return fields(
        ["value", "Value", "160, or 5%"],
        LABEL,
        ["min", "Slider from"],
        ["max", "Slider to"],
        ["step", "Slider step"],
      );
    case "pool":
      return (
        <>
          {fields(
            ["initial", "Starts at", "0"],
            ["capacity", "Capacity", "no limit"],
            ...families,
            LABEL,
          )}
          <Joins {...props} />
        </>
      );
    case "register":
      return (
        <>
          <Fields
            item={item}
            lines={[["expr", "Formula", "gold / level"]]}
            spell={isShortForm(model) ? undefined : withSigns}
          />
          {fields(...families, LABEL)}
        </>
      );
    case "trait":
      return whole("Drawn once a run", "lognormal(0, 0.3)");
    case "report":
      return whole("Metric", "chance(heroes == 0)");
    case "expectation":
      return fields(["that", "Must hold", "p90(pulls) <= 160"]);
    case "table":
    case "banner":
      return typeof value === "string" || kind === "banner" ? (
        typeof value === "object" && value !== null ? (
          <p className="note">This banner is edited in the text.</p>
        ) : (
          whole("File", "beside the model")
        )
      ) : (
        <Entry
          label="Replace it by a file"
          placeholder="levels.csv"
          value=""
          write={(text, to) => (to === undefined ? text : setIn(text, path, to))}
        />
      );
    case "profile": {
      const mix = asObject(asObject(model.population).mix);
      const start = (id: string): unknown => {
        const { value, initial } = items.find((each) => each.id === id)?.fields ?? {};
        return value ?? initial ?? 0;
      };
      return (
        <>
          <Pairs
            title="Differs in"
            noun="Parameter"
            path={path}
            map={value}
            floor={2}
            suggestions={idsOf(items, "parameter", "pool")}
            start={start}
          />
          <Entry
            label="Share of all players"
            placeholder="none; or 5%"
            value={Object.hasOwn(mix, item.id) ? mix[item.id] : ""}
            write={(text, to) => put(text, ["population", "mix", item.id], to)}
          />
        </>
      );
    }
    case "flow":
    case "state":
      if (!isShortForm(model)) return <EngineFields {...props} />;
      return kind === "flow"
        ? fields(["flow", "Flow", "3, 25%, 2d6 or a formula"], ["transit", "Steps under way"])
        : fields(["effect", "Effect", "add 1, set 0, while < 5 or trigger"]);
    default:
      return (
        <>
          <EngineFields {...props} />
          <Joins {...props} />
        </>
      );
  }
}
