import { type ComponentType, createElement } from "react";
import { createRoot } from "react-dom/client";
import "./page.css";

/** Shows the page's data. */
export function mount<Data>(page: ComponentType<{ data: Data }>): void {
  const data: Data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  createRoot(document.getElementById("page") as HTMLElement).render(createElement(page, { data }));
}
