// The list of what the model has, and the form of what is selected.
import type { Path } from "@tickwork/documents";
import { type Json, numberOf, spelled } from "@tickwork/loop-state/editing";
import { memo, type ReactNode, useState } from "react";
import { Slider } from "../../economy/slider.tsx";
import { Choice } from "../../ui/fields.tsx";
import { add, remove, rename, setField, valueTyped } from "../edit/actions.ts";
import { type Item, isSamePath, type Kind } from "../edit/items.ts";
import { useWorkspace } from "../files/context.ts";
import { Adder, Entry } from "./bound.tsx";
import { type FormProps, ItemFields, isExtended } from "./forms.tsx";
import { SettingsForm } from "./settings-form.tsx";

/** The model's own settings have the empty path. */
export interface Selected {
  readonly path: Path;
  /** It stays the same through a renaming, so that the form keeps the focus. */
  readonly serial: number;
}

const NAMES: Record<Kind, string> = {
  pool: "Pool",
  rule: "Rule",
  parameter: "Parameter",
  report: "Report line",
  table: "Table",
  register: "Register",
  trait: "Trait",
  profile: "Profile",
  expectation: "Expectation",
  banner: "Banner",
  source: "Source",
  converter: "Converter",
  gate: "Gate",
  drain: "Drain",
  end: "End",
  flow: "Flow",
  state: "State edge",
};

const GROUPS: Record<string, readonly Kind[]> = {
  Parameters: ["parameter"],
  Pools: ["pool"],
  Rules: ["rule"],
  Tables: ["table"],
  "Registers, traits and banners": ["register", "trait", "banner"],
  Nodes: ["source", "converter", "gate", "drain", "end"],
  Edges: ["flow", "state"],
  Report: ["report"],
  Profiles: ["profile"],
  Expectations: ["expectation"],
};

const ROWS_AT_FIRST = 16;
const ONLY_OURS: readonly Kind[] = ["rule", "table", "trait", "banner", "report"];

function ParameterRow({
  item: { title, path, fields },
  onSelect,
}: Pick<FormProps, "item" | "onSelect">): ReactNode {
  const workspace = useWorkspace();
  const isPercent = /%\s*$/.test(String(fields.value));
  const value = numberOf(fields.value ?? 0);
  const set = (to: number, isDragged: boolean): boolean =>
    workspace.edit((text) => ({
      text: setField(text, path, "value", valueTyped(spelled(to, isPercent ? "%" : ""))),
      way: isDragged ? "drag" : undefined,
    }));
  return (
    <div className="parameter">
      {value === undefined ? (
        title
      ) : (
        <Slider label={title} {...{ value, isPercent }} bounds={fields} onChange={set} />
      )}
      <button type="button" aria-label={`Edit ${title}`} onClick={() => onSelect(path)}>
        edit
      </button>
    </div>
  );
}

interface GroupProps {
  readonly title: string;
  readonly items: readonly Item[];
  readonly selected?: Path;
  readonly onSelect: (path?: Path) => void;
}

function Group({ title, items, selected, onSelect }: GroupProps): ReactNode {
  const [most, setMost] = useState(ROWS_AT_FIRST);
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <div className="chips">
        {items.slice(0, most).map((item) =>
          item.kind === "parameter" ? (
            <ParameterRow key={item.id + item.path} item={item} onSelect={onSelect} />
          ) : (
            <button
              key={String(item.path)}
              type="button"
              aria-pressed={isSamePath(item.path, selected)}
              onClick={() => onSelect(item.path)}
            >
              {item.title}
            </button>
          ),
        )}
        {items.length > most && (
          <button type="button" className="more" onClick={() => setMost(10 * most)}>
            {items.length - most} more…
          </button>
        )}
      </div>
    </section>
  );
}

function ItemForm({
  onRename,
  ...props
}: FormProps & { onRename: (path: Path) => void }): ReactNode {
  const { item } = props;
  const isListed = typeof item.path.at(-1) === "number";
  return (
    <>
      {!item.ends && item.kind !== "expectation" && (
        <Entry
          label="Name"
          value={item.id}
          write={(text, to = "") => {
            const renamed = rename(text, item.path, String(to));
            onRename(isListed ? item.path : item.path.with(-1, String(to)));
            return renamed;
          }}
        />
      )}
      <ItemFields {...props} />
    </>
  );
}

interface BuildProps {
  readonly model: Json;
  readonly items: readonly Item[];
  readonly isParsed: boolean;
  readonly selected?: Selected;
  readonly onSelect: (path?: Path) => void;
  readonly onRename: (path: Path) => void;
}

export const Build = memo(function Build(props: BuildProps): ReactNode {
  const { model, items, isParsed, selected, onSelect, onRename } = props;
  const workspace = useWorkspace();
  const [kind, setKind] = useState<Kind>("pool");
  const kinds = (Object.keys(NAMES) as Kind[]).filter(
    (each) => !GROUPS.Edges.includes(each) && (isExtended(model) || !ONLY_OURS.includes(each)),
  );
  const addNamed = (name: string): boolean => {
    const path = workspace.make((text) => add(text, kind, name));
    if (path) onSelect(path);
    return path !== undefined;
  };
  const item = items.find(({ path }) => isSamePath(path, selected?.path));
  const isSettings = selected?.path.length === 0;
  return (
    <fieldset className="build" disabled={!isParsed}>
      <div className="adding">
        <Choice
          label="Add a"
          options={kinds.map((each) => [each, NAMES[each]])}
          value={kind}
          onChange={(to) => setKind(to as Kind)}
        />
        <Adder label={kind === "expectation" ? "that" : "called"} onAdd={addNamed} />
      </div>
      <div className="outline">
        {!isParsed && (
          <p className="note">The forms wait until the mistake in the text is mended.</p>
        )}
        {items.length === 0 && (
          <p className="note">
            Start with a Pool, which holds what a player has. Then add a Rule, which pays or gains
            it.
          </p>
        )}
        {Object.entries(GROUPS).map(([title, own]) => (
          <Group
            key={title}
            title={title}
            items={items.filter((each) => own.includes(each.kind))}
            selected={selected?.path}
            onSelect={onSelect}
          />
        ))}
        <div className="chips">
          <button type="button" aria-pressed={isSettings} onClick={() => onSelect([])}>
            Title, time and runs
          </button>
        </div>
      </div>
      {(item || isSettings) && (
        <section key={selected?.serial} className="form" aria-label="Form">
          <div className="form-head">
            <h3>
              {item
                ? `${NAMES[item.kind]} ${item.kind === "expectation" ? "" : item.title}`
                : "Title, time and runs"}
            </h3>
            {item && (
              <button
                type="button"
                onClick={() => workspace.edit((text) => remove(text, item.path)) && onSelect()}
              >
                Delete
              </button>
            )}
            <button type="button" aria-label="Close the form" onClick={() => onSelect()}>
              ×
            </button>
          </div>
          {item ? (
            <ItemForm {...{ item, items, model, onSelect, onRename }} />
          ) : (
            <SettingsForm model={model} />
          )}
        </section>
      )}
    </fieldset>
  );
});
