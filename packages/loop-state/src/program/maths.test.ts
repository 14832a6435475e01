import { expect, test } from "vitest";
import { run, simulate } from "../index.ts";
import { modelOf } from "../testing/graphs.ts";

/** The expression's value with x held in a Pool, so that nothing is worked out at load. */
function valuesOf(expression, x) {
  const graph = modelOf(
    JSON.stringify({
      pools: { x: Math.abs(x) },
      registers: { y: expression.replace("X", x < 0 ? "(-x)" : "x") },
      rules: { idle: { if: "roll(0.5)", do: "x *= 1" } },
    }),
  );
  return [
    run(graph, { steps: 0 }).registers.y[0],
    simulate(graph, { runs: 1, steps: 1, tracked: ["y"] }).values[0],
  ];
}

// Abramowitz and Stegun, Handbook of Mathematical Functions, table 1.1.
test.each([
  ["exp(X)", 1, "2.718281828459045235360287"],
  ["exp(X)", 2, "7.389056098930650227230427"],
  ["exp(X)", 10, "22026.46579480671651695790"],
  ["exp(X)", -1, "0.3678794411714423215955238"],
  ["exp(X)", -10, "4.539992976248485153559152e-5"],
  ["exp(X)", Math.PI, "23.14069263277926900572909"],
  ["ln(X)", 2, "0.6931471805599453094172321"],
  ["ln(X)", 3, "1.098612288668109691395245"],
  ["ln(X)", 10, "2.302585092994045684017991"],
  ["ln(X)", 97, "4.574710978503382822116722"],
  ["log10(X)", 2, "0.3010299956639811952137389"],
  ["log10(X)", 7, "0.8450980400142568307122163"],
  ["sqrt(X)", 2, "1.414213562373095048801689"],
  ["X ^ (1 / 3)", 10, "2.154434690031883721759294"],
  ["X ^ 0.25", 10, "1.778279410038922801225421"],
  ["X ^ -0.5", 3, "0.5773502691896257645091488"],
])("%s at %d is %s, with the same bits when compiled", (expression, x, published) => {
  const [interpreted, compiled] = valuesOf(expression, x);
  expect(Math.abs(interpreted / Number(published) - 1)).toBeLessThan(1e-15);
  expect(compiled).toBe(interpreted);
});

test.each([
  ["exp(uniform(-708, 709))", "exp", Math.exp, [-708, 709]],
  ["ln of any size", "ln", Math.log, [-740, 709], Math.exp],
  ["ln near 1", "ln", Math.log, [1 - 1e-9, 1 + 1e-9]],
  ["a real power", "7.3 ^ ", (x) => 7.3 ** x, [-100, 100]],
])(
  "%s agrees with the runtime's own to 1e-13, in lanes too",
  (_, name, reference, [low, high], through) => {
    const drawn = `uniform(${low}, ${high})`;
    const graph = modelOf(
      JSON.stringify({
        pools: ["p"],
        traits: { t: through ? `exp(${drawn})` : drawn },
        registers: { x: "t", y: `${name}(t)` },
      }),
    );
    const { values } = simulate(graph, { runs: 5000, steps: 1, tracked: ["x", "y"] });
    let worst = 0;
    for (let at = 0; at < values.length; at += 2)
      worst = Math.max(worst, Math.abs(values[at + 1] / reference(values[at]) - 1));
    expect(worst).toBeLessThan(1e-13);
  },
);
