import { expect, test } from "vitest";
import { compareDisclosure, disclose, disclosureMarkdown, disclosureSheet } from "./index.ts";
import { bannerOf, example } from "./testing/banners.ts";

const markdownOf = (banner) => disclosureMarkdown(disclose(banner));
const fresh = { stale: false, missing: [], wrong: [] };

test.each([
  ["character", "| five | 0.6% | 1.6052% |"],
  ["character", "| five | Featured | 0.3% | 1.0701% |"],
  ["character", "| five | 1 to 73 | 0.6% |\n| five | 74 | 6.6% |"],
  ["character", "| five | 89 | 96.6% |\n| five | 90 | 100% |"],
  ["character", "| four | 9 | 56.1% |\n| four | 10 or later | 100% |"],
  ["weapon", "| five | Chosen weapon (featured) | 0.2625% |"],
  ["weapon", "certain within 77 pulls"],
  ["spark", "| two | 18.5% | 18.5% | 19.3886% |"],
  ["spark", "200 points buy the featured item"],
  ["step-up", "| SSR | 1 or later, in each of steps 3 to 4 | 6% |"],
  ["box", "A full box holds 97 of other."],
])("%s discloses %s", (name, text) => {
  expect(markdownOf(example(name))).toContain(text);
});

test("a published table is stale when a rate or rule changes, and not when it is only retyped", () => {
  const published = markdownOf(example("character"));
  const retyped = `Welcome!\r\n\r\n${published.replaceAll("\n", "\r\n").replaceAll(" 0.6% |", "   0,60 %|")}`;
  expect(compareDisclosure(disclose(example("character")), retyped)).toEqual(fresh);
  const changed = disclose(example("character", (file) => (file.ceiling = { pulls: 150 })));
  expect(compareDisclosure(changed, published).missing).toEqual([
    ["five", expect.stringMatching(/^Pull 150 gives/)],
  ]);
  const tampered = published.replace("| 74 | 6.6% |", "| 74 | 7.6% |");
  expect(compareDisclosure(disclose(example("character")), tampered)).toMatchObject({
    missing: [["five", "74", "6.6%"]],
    wrong: [{ line: tampered.split("\n").findIndex((row) => row.includes("7.6%")) + 1 }],
  });
});

test("names stay text, and a tiny rate is not shown as 0", () => {
  const disclosure = disclose(
    bannerOf('tiers: [{ id: a, items: ["<b>x|y</b>", { id: z, weight: 1e9 }] }]'),
  );
  const markdown = disclosureMarkdown(disclosure);
  expect(markdown).toContain("| \\<b\\>x\\|y\\</b\\> | 0.0000001% |");
  expect(compareDisclosure(disclosure, markdown)).toEqual(fresh);
  expect(
    compareDisclosure(
      disclosure,
      disclosureSheet(disclosure).map((cells, line) => ({ line, cells })),
    ),
  ).toEqual(fresh);
});

test("only what a reader sees counts as published", () => {
  const disclosure = disclose(example("character"));
  const tables = disclosureMarkdown(disclosure);
  const compare = (text) => compareDisclosure(disclosure, text);
  for (const text of [
    `<!--\n${tables}-->`,
    `Odds\n\n<!-- never closed\n\n${tables}`,
    `<div hidden>\n\n${tables}\n</div>`,
    `<div style="display: none">\n\n${tables}\n</div>`,
    tables.replaceAll(/^\| ---.*\n/gm, ""),
    tables.replace("| 6.6% |", "| ~~6.6%~~ |"),
  ])
    expect(compare(text).missing, text.slice(0, 30)).not.toEqual([]);
  for (const lie of ["Tier | Rate\n--- | ---\nfive | 9%", "<table><tr><td>five<td>9%</table>"])
    expect(compare(`${tables}\n${lie}`).wrong.at(-1).cells).toEqual(["five", "9%"]);
  const old = `<!--\n| five | 9% |\n-->\n\n${tables.replace("| 6.6% |", "| **6.6%** <!-- new --> |")}`;
  expect(compare(old)).toEqual(fresh);
});

test("a sheet may have its columns in any order, and one of notes", () => {
  const disclosure = disclose(example("character"));
  const compare = (note) =>
    compareDisclosure(
      disclosure,
      disclosureSheet(disclosure).map((cells, line) => ({
        line,
        cells: [note, ...cells.toReversed()],
      })),
    );
  expect(compare("checked")).toEqual(fresh);
  expect(compare("9%").wrong).not.toEqual([]);
});
