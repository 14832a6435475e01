import { unique } from "../collections.ts";
import { withDependencies } from "../graph/formulas.ts";
import type { Formula } from "../graph/plan.ts";
import { ROUNDS_MAX } from "../step/advance.ts";
import { Code } from "./code.ts";
import { hashByte, odometer, SEED_HASH } from "./draws.ts";
import { emitFormula, isTrue } from "./formulas.ts";
import type { Layout } from "./layout.ts";
import type { Span } from "./networks.ts";
import { emitPass } from "./pass.ts";
import type { Sampling } from "./sampler.ts";
import { LASTING, type Sizes, Splitter } from "./split.ts";

/** What `run` returns if a Pool overflowed or a step never ended. */
export const FAILED = -1;

export interface Program {
  /** The body of a function that returns `run`, a Sampler's method. */
  readonly source: string;
  /** The arrays that a split kernel uses. */
  readonly arrays: { memory: Float64Array; wholes: Int32Array; reals: Float64Array };
}

export function generate(
  layout: Layout,
  spans: readonly Span[],
  sampling: Sampling,
  sizes: Sizes,
): Program {
  const { plan, steps } = layout;
  const code = new Code();
  const main = emitPass(code, layout, plan.main, spans);
  const round = plan.round ? emitPass(code, layout, plan.round, spans) : [];
  const { start, watch, finish } = emitSampling(code, layout, sampling);

  const isWhole =
    [start, watch, main, round, finish].flat().reduce((size, block) => size + block.length, 0) <=
    sizes.whole;
  const splitter = new Splitter(sizes);
  const section = (blocks: readonly string[], head: string, more = ""): string => {
    const filled = blocks.filter((block) => block !== "");
    if (isWhole) return filled.join("\n");
    const parts = splitter.split(filled, `step, head, seedHash${more}`);
    return parts.map((part) => `${part}(step, ${head}, seedHash${more});`).join("\n");
  };

  const outputs = ", out, at, trace";
  const stepHead = odometer("step", "seedHash", "head");
  const roundHead = odometer("round", "roundPrefix", "head");
  const rounds = `const roundPrefix = ${hashByte("head", ".".charCodeAt(0))};
${roundHead.start}
for (let round = 1; $ended === 0; round++) {
${roundHead.tick}
$busy = 0;
${section(round, "head")}
if ($busy === 0) break;
if (round > ${ROUNDS_MAX}) return ${FAILED};
}`;
  const body = `const seedHash = ${SEED_HASH};
let step = 0;
${stepHead.start}
${section(start, "0", outputs)}
for (;;) {
${section(watch, "0", outputs)}
if (step === ${steps} || $ended !== 0) break;
step++;
${stepHead.tick}
${section(main, "head")}
${plan.round ? rounds : ""}
}
${section(finish, "0", outputs)}
return $overflow !== 0 ? ${FAILED} : $ended !== 0 ? step : 0;`;

  const locals = unique(body.match(LASTING) ?? []).map((name) => `${name} = 0`);
  const source = `${splitter.functions.join("\n")}
return function run(seed${outputs}) {
${layout.queueSize > 0 ? "queues.fill(0);" : ""}
${isWhole ? `let ${locals.join(", ")};\n${body}` : `memory.fill(0);\n${splitter.inMemory(body)}`}
};`;
  const { places, wholes, reals } = splitter;
  return {
    source,
    arrays: {
      memory: new Float64Array(places.size),
      wholes: Int32Array.from(wholes),
      reals: Float64Array.from(reals),
    },
  };
}

/** The blocks that start a run, that watch it at every step, and that finish it. */
function emitSampling(
  code: Code,
  layout: Layout,
  { steps, probes, traced }: Sampling,
): Record<"start" | "watch" | "finish", string[]> {
  const { pools, parameters } = layout.plan;
  const work = (formulas: readonly Formula[]): string[] =>
    withDependencies(formulas).map((formula) =>
      code.block(() => emitFormula(code, layout, formula)),
    );

  const start = [
    ...pools.map((pool) => `${layout.level(pool)} = ${pool.initial};`),
    ...parameters.map((parameter) => {
      const name = layout.parameter(parameter);
      return `${name} = parameters[${parameter.index}]; $flow${parameter.index} = ${name} < 0 ? 1 : ${name};`;
    }),
  ];
  const watch = [
    ...traced.map((pool, i) => `trace[step * ${traced.length} + ${i}] = ${layout.level(pool)};`),
    ...work(probes.flatMap((probe) => (probe.kind === "first" ? probe.of : []))),
  ];
  const finish = [
    ...pools.map((pool) => `$overflow += ${layout.level(pool)} * 0;`),
    ...work(
      probes.flatMap((probe) =>
        probe.kind === "value" && probe.step >= steps && probe.of.kind === "formula"
          ? probe.of
          : [],
      ),
    ),
  ];
  for (const [i, probe] of probes.entries()) {
    const { of } = probe;
    const value = of.kind === "pool" ? layout.level(of) : layout.formula(of);
    const store = `out[at + ${i}] = ${value} + 0;`;
    if (probe.kind === "first") {
      start.push(`$first${i} = Infinity;`);
      watch.push(`if (${isTrue(value)} && step < $first${i}) $first${i} = step;`);
      finish.push(`out[at + ${i}] = $first${i};`);
    } else if (probe.step >= steps) {
      finish.push(store);
    } else {
      const body = [...work(of.kind === "formula" ? [of] : []), store].join("\n");
      watch.push(
        `if (step === ${probe.step} || ($ended !== 0 && step < ${probe.step})) {\n${body}\n}`,
      );
    }
  }
  return { start, watch, finish };
}
