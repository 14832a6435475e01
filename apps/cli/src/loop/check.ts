import { contentDigest, engineDigest, expectationsOf, trapsOf } from "@tickwork/loop-state";
import type { Command } from "commander";
import { example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { count, dim } from "../shell/text.ts";
import { Model } from "./model.ts";
import { addModelOptions, type ModelOptions } from "./options.ts";

export function defineCheck(loop: Command): void {
  addModelOptions(loop.command("check"))
    .description("load a model, and list all that is wrong or doubtful in it")
    .argument("<file>", "the model")
    .addHelpText("after", example("loop check examples/loop/season.yaml --strict"))
    .action(check);
}

function check(file: string, options: ModelOptions): void {
  const model = new Model(file, options, true);
  const { graph, warnings, allProfiles, config } = model;
  model.warn(trapsOf(graph));
  for (const profile of model.profiles) model.variant(profile);
  model.read(() =>
    expectationsOf(
      graph,
      allProfiles.map(({ name }) => name),
      config.steps,
    ),
  );
  const [nodes, edges] = [graph.document.nodes.length, graph.document.edges.length];
  const digests = { engine: engineDigest(graph), content: contentDigest(graph) };
  present(options, {
    json: () => ({ nodes, edges, digests, warnings }),
    text: () => [
      `${file}: ${count(nodes, "node")}, ${count(edges, "edge")}, ${count(warnings.length, "warning")}.`,
      dim(`engine digest   ${digests.engine}`),
      dim(`content digest  ${digests.content}`),
    ],
  });
}
