// Fields that are bound to a place in the model's text.
import type { Path } from "@tickwork/documents";
import { asObject } from "@tickwork/loop-state/editing";
import { type ReactNode, useId, useState } from "react";
import { TextField } from "../../ui/fields.tsx";
import { put, valueTyped } from "../edit/actions.ts";
import { respell, setIn } from "../edit/yaml-text.ts";
import { useWorkspace } from "../files/context.ts";

interface EntryProps {
  readonly label: string;
  readonly value: unknown;
  readonly placeholder?: string;
  readonly suggestions?: readonly string[];
  /** Gives the model's new text. */
  readonly write: (text: string, value: string | number | undefined) => string;
}

export function Suggestions({ id, names }: { id: string; names?: readonly string[] }): ReactNode {
  return (
    names && (
      <datalist id={id}>
        {[...new Set(names)].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    )
  );
}

export function Entry({ label, value, placeholder, suggestions, write }: EntryProps): ReactNode {
  const workspace = useWorkspace();
  const list = useId();
  // A refused entry goes back to what the model has, so that the field never shows anything else.
  const [refusals, setRefusals] = useState(0);
  const commit = (typed: string): void => {
    if (!workspace.edit((text) => write(text, valueTyped(typed)))) setRefusals(refusals + 1);
  };
  return (
    <>
      <TextField
        key={refusals}
        label={label}
        value={String(value ?? "")}
        placeholder={placeholder}
        list={suggestions && list}
        onChange={commit}
      />
      <Suggestions id={list} names={suggestions} />
    </>
  );
}

/** An empty field that does something with what is entered, and is then empty again. */
export function Adder(props: {
  label: string;
  placeholder?: string;
  suggestions?: readonly string[];
  button?: string;
  onAdd: (text: string) => boolean;
}): ReactNode {
  const { label, placeholder, suggestions, button = "Add", onAdd } = props;
  const [text, setText] = useState("");
  const list = useId();
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim() !== "" && onAdd(text.trim())) setText("");
      }}
    >
      <label className="field">
        <span>{label}</span>
        <input
          value={text}
          placeholder={placeholder}
          list={suggestions && list}
          spellCheck={false}
          autoComplete="off"
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      <button type="submit" aria-label={`${button}: ${label}`}>
        {button}
      </button>
      <Suggestions id={list} names={suggestions} />
    </form>
  );
}

interface PairsProps {
  readonly title: string;
  /** What a key is, such as "Pool". */
  readonly noun: string;
  readonly path: Path;
  readonly map: unknown;
  /** When the last pair goes, the maps above it go too, down to this depth. */
  readonly floor: number;
  readonly suggestions: readonly string[];
  readonly start?: (key: string) => unknown;
  readonly skipped?: string;
}

/** A map from names to amounts, such as a rule's `pay`. */
export function Pairs(props: PairsProps): ReactNode {
  const { title, noun, path, map, floor, suggestions, start = () => 1, skipped } = props;
  const workspace = useWorkspace();
  const entries = Object.entries(asObject(map)).filter(([key]) => key !== skipped);
  const write = (text: string, key: string, value: unknown): string =>
    put(text, [...path, key], value, floor);
  const rekey = (text: string, key: string, to: string | number | undefined): string =>
    to === undefined || entries.some(([other]) => other === to)
      ? to === undefined
        ? write(text, key, undefined)
        : text
      : respell(text, [{ path: [...path, key], isKey: true, text: to }]);
  return (
    <fieldset className="pairs">
      <legend>{title}</legend>
      {entries.map(([key, value], i) => (
        <div key={i} className="row">
          <Entry
            label={`${title}: ${noun} ${i + 1}`}
            value={key}
            suggestions={suggestions}
            write={(text, to) => rekey(text, key, to)}
          />
          <Entry
            label={`${title}: ${key}`}
            value={value}
            write={(text, to) => write(text, key, to)}
          />
          <button
            type="button"
            aria-label={`Remove ${key} from ${title}`}
            onClick={() => workspace.edit((text) => write(text, key, undefined))}
          >
            ×
          </button>
        </div>
      ))}
      <Adder
        label={`${title}: another ${noun}`}
        placeholder={`Name a ${noun}`}
        suggestions={suggestions}
        onAdd={(key) =>
          Object.hasOwn(asObject(map), key) ||
          workspace.edit((text) => setIn(text, [...path, key], start(key)))
        }
      />
    </fieldset>
  );
}
