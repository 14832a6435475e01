import {
  contentDigest,
  engineDigest,
  expectationsOf,
  installsOf,
  reportOf,
} from "@tickwork/loop-state";
import type { Command } from "commander";
import { example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { count, dim } from "../shell/text.ts";
import { LoadedModel } from "./model.ts";
import { addModelOptions, type ModelOptions } from "./options.ts";

export function defineCheck(loop: Command): void {
  addModelOptions(loop.command("check"))
    .description("load a model, and list all that is wrong or doubtful in it")
    .argument("<file>", "the model")
    .addHelpText("after", example("loop check examples/loop/season.yaml --strict"))
    .action(check);
}

function check(file: string, options: ModelOptions): void {
  const model = new LoadedModel(file, { ...options, toleratesMisreading: true }, true);
  const { graph, warnings, config } = model;
  for (const profile of model.profiles) model.variant(profile);
  model.read(() => expectationsOf(graph, model.profileNames, config.steps));
  model.read(() => reportOf(graph, config.steps));
  model.read(() => installsOf(graph, config.steps));
  const [nodes, edges] = [graph.document.nodes.length, graph.document.edges.length];
  const rules = graph.rules.length;
  const digests = { engine: engineDigest(graph), content: contentDigest(graph) };
  present(options, {
    json: () => ({ nodes, edges, rules, digests, warnings }),
    text: () => [
      `${file}: ${count(nodes, "node")}, ${count(edges, "edge")}, ${rules > 0 ? `${count(rules, "rule")}, ` : ""}${count(warnings.length, "warning")}.`,
      dim(`engine digest   ${digests.engine}`),
      dim(`content digest  ${digests.content}`),
    ],
  });
}
