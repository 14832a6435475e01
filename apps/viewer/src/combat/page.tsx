import type { ReactNode } from "react";
import type { Pages } from "../data.ts";
import { mount } from "../ui/mount.ts";
import { BattlePage } from "./battle.tsx";
import { GatesPage } from "./gates.tsx";
import "./combat.css";

function CombatPage({ data }: { data: Pages["combat"] }): ReactNode {
  return data.kind === "battle" ? <BattlePage {...data} /> : <GatesPage {...data} />;
}

mount(CombatPage);
