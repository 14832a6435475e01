import { contentDigest, engineDigest } from "@tickwork/loop-state";
import type { Command } from "commander";
import { example, JSON_OUTPUT, STRICT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { count, dim } from "../shell/text.ts";
import { Model, type ModelOptions, SET } from "./model.ts";

export function defineCheck(loop: Command): void {
  loop
    .command("check")
    .description("load a model, and list all that is wrong or doubtful in it")
    .argument("<file>", "the model")
    .addOption(SET)
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addHelpText("after", example("loop check examples/loop/free-to-play.json --strict"))
    .action(check);
}

function check(file: string, options: ModelOptions & OutputOptions): void {
  const { graph, warnings } = new Model(file, options);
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
