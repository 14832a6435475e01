import type { Path } from "@tickwork/documents";
import { asObject, type Json } from "@tickwork/loop-state/editing";
import { memo, type ReactNode } from "react";
import { type Chosen, FlowDiagram } from "../economy/flow-diagram.tsx";
import type { Figure, Picture } from "../economy/picture.ts";
import type { Played } from "./answers/play.ts";
import { connect, place, tidy } from "./edit/actions.ts";
import { hasName, itemsOf } from "./edit/items.ts";
import { useWorkspace } from "./files/context.ts";

interface DiagramPaneProps {
  /** As JSON, so that an edit which changes nothing in it redraws nothing. */
  readonly picture: string;
  readonly element?: Chosen["element"];
  readonly id?: string;
  readonly played?: Played;
  readonly canTidy: boolean;
  readonly onSelect: (path?: Path) => void;
  readonly onAct: (name: string) => void;
}

export function hasPlaces(model: Json): boolean {
  const { nodes, graph } = asObject(model.studio);
  return nodes !== undefined || asObject(graph).rulePositions !== undefined;
}

export const DiagramPane = memo(function DiagramPane(props: DiagramPaneProps): ReactNode {
  const { element, id, played, canTidy, onSelect, onAct } = props;
  const workspace = useWorkspace();
  const picture: Picture = JSON.parse(props.picture);
  const choose = (chosen: Chosen, isClicked: boolean): void => {
    if (isClicked && played?.actions.some(({ name }) => name === chosen.id))
      return void onAct(chosen.id);
    const found = itemsOf(workspace.snapshot.model).find(
      (item) =>
        item.id === chosen.id && (chosen.element === "edge" ? item.ends : hasName(item.kind)),
    );
    onSelect(found?.path);
  };
  const join = (from: Figure, to: Figure): void => {
    const path = workspace.make((text) => connect(text, from.id, to.id));
    if (path) onSelect(path);
  };
  return (
    <FlowDiagram
      picture={picture}
      moment={played}
      chosen={element && id !== undefined ? { element, id } : undefined}
      tools={
        canTidy && (
          <button
            type="button"
            title="Forget where things were put by hand"
            onClick={() => workspace.edit(tidy)}
          >
            Tidy
          </button>
        )
      }
      onChoose={choose}
      onMove={(figure, centre) => workspace.edit((text) => place(text, figure.id, centre))}
      onConnect={join}
    />
  );
});
