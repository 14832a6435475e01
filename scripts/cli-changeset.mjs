// The CLI bundles the libraries, so Changesets does not count it among their dependents. This gives
// it a release whenever one of them has one.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const pending = readdirSync(".changeset")
  .filter((name) => name.endsWith(".md"))
  .map((name) => readFileSync(`.changeset/${name}`, "utf8"));

if (pending.length > 0 && !pending.some((text) => /^["']@tickwork\/cli["']:/m.test(text))) {
  const text = '---\n"@tickwork/cli": patch\n---\n\nBuilt with the latest libraries.\n';
  writeFileSync(".changeset/cli-bundle.md", text);
}
