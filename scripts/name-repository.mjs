// npm accepts provenance only if a package names the repository that built it. The address comes
// from the workflow, so that a fork or a move needs no edit.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
if (!server || !repository) {
  console.error("Releases are made by the release workflow, which sets GITHUB_REPOSITORY.");
  process.exit(1);
}

for (const directory of ["apps/cli", ...readdirSync("packages").map((it) => `packages/${it}`)]) {
  const file = `${directory}/package.json`;
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  manifest.repository = { type: "git", url: `git+${server}/${repository}.git`, directory };
  writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
}
