import { type ComponentType, createElement } from "react";
import { createRoot } from "react-dom/client";
import { messageOf } from "./serve.ts";
import "./page.css";

/** Shows the page's data. */
export function mount<Data>(
  page: ComponentType<{ data: Data }>,
  reviver?: Parameters<typeof JSON.parse>[1],
): void {
  const data: Data = JSON.parse(document.getElementById("data")?.textContent ?? "", reviver);
  const onUncaughtError = (error: unknown): void => {
    console.error(error);
    document.body.append(`The page failed: ${messageOf(error)} Reload it to start again.`);
  };
  const root = createRoot(document.getElementById("page") as HTMLElement, { onUncaughtError });
  root.render(createElement(page, { data }));
}
