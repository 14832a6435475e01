import highs from "highs";
import { expect, test } from "vitest";
import { arbitrage, expectationsOf, testModel, withValues } from "../index.ts";
import { example, fixture, modelOf } from "../testing/graphs.ts";

const solver = highs();
const options = { highs: () => solver };
const market = example("market.yaml");
const check = (rules, more = "", currency = undefined) =>
  arbitrage(modelOf(`{ pools: [gold, ore, xp], ${more} rules: { ${rules} } }`), {
    ...options,
    currency,
  });
const BUY = "buy: { pay: { gold: 10 }, gain: { ore: 1 } }";

test("the market's loop gains 4 gold, and ends at a gem_price of 82", async () => {
  const [{ recipes, gain, endsAt }] = (await arbitrage(market, options)).loops;
  expect(recipes).toEqual({
    buy_ore: 3,
    smelt: 1,
    buy_wood: 1,
    forge: 1,
    salvage: 1,
    sell_gem: 0.5,
  });
  expect(gain).toEqual({ gold: 4 });
  expect(endsAt[0]).toMatchObject({ id: "gem_price", limit: 82, endsAll: true });
  expect(endsAt.find(({ id }) => id === "smelt")).toMatchObject({ limit: 6, endsAll: false });
  const loopsAt = async (gem_price) =>
    (await arbitrage(withValues(market, { gem_price }), options)).loops.length;
  expect([await loopsAt(82), await loopsAt(82.001)]).toEqual([0, 1]);
});

test("a faucet is no loop, and nor is a trade that breaks even", async () => {
  const rules = `daily: { gain: { gold: 5 } }, free: { pay: { gold: 0 }, gain: { ore: 1 } },
    buy: { pay: { gold: 0.3 }, gain: { ore: 3 } }, sell: { pay: { ore: 1 }, gain: { gold: 0.1 } }`;
  expect(await check(rules)).toMatchObject({ loops: [], judged: 2 });
});

test.each([
  ["gain: { gold: 'between(1, 23)' }", 2],
  ["gain: { gold: '100 * roll(15%) / 1 - poisson(1)' }", 4],
  ["gain: { gold: 'if(roll(0.5), 30, uniform(0, 4))' }", 6],
  ["gain: { gold: 4 }, do: [{ if roll(0.1): gold += 100 }, { else: gold -= 1 }]", 3.1],
])("%s counts at its mean", async (sale, gold) => {
  expect((await check(`${BUY}, sell: { pay: { ore: 1 }, ${sale} }`)).loops[0].gain).toEqual({
    gold,
  });
});

test("recipes without fixed amounts are listed, and a condition is told", async () => {
  const { loops, unjudged, notes } = await check(
    `${BUY}, haggle: { pay: { ore: 1 }, gain: { gold: price } }, wipe: { pay: { ore: 1 }, gain: { gold: 99 }, do: reset xp },
     best: { pay: { ore: 1 }, gain: { gold: "max(between(1, 30), 5)" } }, shut: { if: 0, pay: { ore: 1 }, gain: { gold: 99 } },
     sell: { if: xp > 3, pay: { ore: 1 }, gain: { gold: fixed } }`,
    "registers: { price: 50 + xp, fixed: 5 + 6 },",
  );
  expect(unjudged.map(({ name }) => name)).toEqual(["haggle", "wipe", "best"]);
  expect([loops[0].gain, notes]).toEqual([{ gold: 1 }, [expect.stringContaining("xp > 3")]]);
});

test("the gain is in the first Pool that can show it, or in the one that is asked for", async () => {
  const even = `${BUY}, sell: { pay: { ore: 1 }, gain: { gold: 10, xp: 2 } }`;
  expect((await check(even)).loops[0].gain).toEqual({ xp: 2 });
  expect((await check(even, "", "gold")).loops[0].gain).toEqual({ xp: 2 });
  const rich = `${BUY}, sell: { pay: { ore: 1 }, gain: { gold: 20 } }`;
  expect((await check(rich, "", "ore")).loops[0]).toMatchObject({
    recipes: { buy: 2, sell: 1 },
    gain: { ore: 1 },
  });
});

test("each element of a rule is a recipe, and so is a Converter, at any size of price", async () => {
  const graph = modelOf(`{ tables: { goods: { ore: { cost: 1e9 }, gem: { cost: 7e11 } } },
    pools: { gold: 0, stock: { for: g in goods }, dust: 0 }, converters: [mint],
    flows: { dust -> mint: 2, mint -> gold: 1500000000 },
    rules: { buy: { for: g in goods, pay: { gold: g.cost }, gain: { "stock[g]": 1 } },
             grind: { pay: { "stock[ore]": 1 }, gain: { dust: 2 } } } }`);
  expect((await arbitrage(graph, options)).loops[0]).toMatchObject({
    recipes: { "buy[ore]": 1, grind: 1, mint: 1 },
    gain: { gold: 5e8 },
  });
});

test("a model can expect that there is none", async () => {
  const graph = modelOf(`${fixture("market.yaml")}\nexpect: [no arbitrage]`);
  const profiles = [
    { name: "dear", values: {} },
    { name: "cheap", values: { gem_price: 80 } },
  ];
  const expectations = expectationsOf(graph, [], 1);
  const verdicts = await testModel(graph, {
    ...options,
    runs: 1,
    steps: 1,
    profiles,
    expectations,
  });
  expect(verdicts.map(({ holds }) => holds)).toEqual([false, true]);
});
