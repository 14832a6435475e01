import { dirname, isAbsolute, join } from "node:path";
import { loadPlan, planOdds, planReport } from "@tickwork/gacha-pity";
import { type Command, Option } from "commander";
import { readDocumentFile } from "../shell/files.ts";
import { CSV_OUTPUT, decimal, example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import { addBannerOptions, type BannerOptions, readBanner } from "./options.ts";
import { drawTable } from "./views.ts";

interface Options extends BannerOptions {
  readonly wallet?: number;
  readonly spend?: "untilGoal" | "all";
}

export function definePlan(gacha: Command): void {
  addBannerOptions(gacha.command("plan"))
    .description(
      "work out the chance of several goals in turn, with one wallet and pity carried over",
    )
    .argument("<plan>", "the plan file")
    .option("--wallet <amount>", "replace the plan's starting wallet", decimal)
    .addOption(
      new Option("--spend <policy>", "replace the plan's policy; an entry's own stays").choices([
        "untilGoal",
        "all",
      ]),
    )
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText("after", example("gacha plan examples/gacha/plan.yaml --spend all"))
    .action(showPlan);
}

function showPlan(file: string, options: Options): void {
  const document = readDocumentFile(file);
  const written = document.load(loadPlan);
  const plan = loadPlan({
    ...written,
    wallet: options.wallet ?? written.wallet,
    spend: options.spend ?? written.spend,
  });
  const paths = plan.banners.map(({ banner }) =>
    isAbsolute(banner) ? banner : join(dirname(file), banner),
  );
  const unique = [...new Set(paths)];
  const files = unique.map((path) => readBanner(path, options));
  const read = paths.map((path) => files[unique.indexOf(path)]);
  const banners = read.map(({ banner }) => banner);
  const result = document.load(() => planOdds(plan, banners));
  writePage(options, "gacha", () => ({
    kind: "plan",
    plan,
    banners: read.map(({ json }) => json),
  }));
  present(options, {
    json: () => ({ method: "exact", ...result }),
    csv: () => [
      ["banner", "copies", "chance", "all so far", "mean spent", "mean left", "income"],
      ...result.goals.map((goal) => [
        goal.name,
        goal.copies,
        goal.chance,
        goal.allSoFar,
        goal.meanSpent,
        goal.meanLeft,
        goal.income,
      ]),
    ],
    text: () => {
      const { lead, goals } = planReport(plan, banners, result);
      return [...lead, "", ...drawTable(goals)];
    },
  });
}
