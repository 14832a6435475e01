import type { ReactNode } from "react";
import type { Pages } from "../data.ts";
import { mount } from "../ui/mount.ts";
import { AuditPage } from "./audit.tsx";
import { OddsPage } from "./odds.tsx";
import { PlanPage } from "./plan.tsx";
import "./gacha.css";

function GachaPage({ data }: { data: Pages["gacha"] }): ReactNode {
  if (data.kind === "odds") return <OddsPage data={data} />;
  return data.kind === "plan" ? <PlanPage data={data} /> : <AuditPage data={data} />;
}

mount(GachaPage);
