import { expect, test } from "vitest";
import { bridgeReport, probeReport } from "../index.ts";
import { fixture } from "../testing/bytecode.ts";
import { scaleCommand } from "./bridges.ts";
import { randomProbes } from "./probes.ts";
import { postureState } from "./state.ts";

const { probes } = probeReport();
const { bridges } = bridgeReport();

function tally(keys) {
  const counts = {};
  for (const key of keys) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

test("there are 420 distinct probes, in five groups", () => {
  expect(new Set(probes.map(({ input }) => JSON.stringify(input))).size).toBe(420);
  expect(tally(probes.map(({ id }) => id.split("/")[0]))).toEqual({
    transition: 288,
    early: 16,
    resource: 32,
    animation: 28,
    speed: 56,
  });
});

test("their heights and requests have the known counts", () => {
  expect(tally(probes.map(({ outcome }) => outcome.height))).toEqual({
    20: 233,
    38: 169,
    "-16": 12,
    "-5": 6,
  });
  const requests = probes.flatMap(({ outcome }) => outcome.requests);
  expect(tally(requests.map((each) => each.animation ?? each.kind))).toEqual({
    36: 83,
    37: 26,
    trace: 51,
    sqrt: 408,
  });
});

test("random probes are legal states that depend on the seed alone", () => {
  const some = randomProbes(500, 7);
  for (const { input } of some) expect(postureState(input)).toEqual(input);
  expect(randomProbes(20, 7)).toEqual(some.slice(0, 20));
  expect(randomProbes(20, 8)).not.toEqual(some.slice(0, 20));
});

test("8 variants, 3 content patterns and 2 normals make 48 bridges", () => {
  const keys = bridges.map(
    ({ variant, content, ground }) => `${variant} ${content.contents} ${ground.walkable}`,
  );
  expect([
    bridges.length,
    new Set(keys).size,
    new Set(bridges.map(({ variant }) => variant)).size,
  ]).toEqual([48, 48, 8]);
});

test.each([
  ["crouch-grounded", 0, 220, "0x3fddbb77"],
  ["crouch-airborne", 2999, 340, "0x402b56ad"],
])("%s with resource 2999 leaves %i, for speed %i", (name, resource, speed, bits) =>
  expect(bridges.find(({ variant }) => variant === name).scale).toMatchObject({
    resource,
    speed,
    scale: { bits },
  }),
);

test("the faster speed needs a resource strictly above 10", () =>
  expect([10, 11].map((resource) => scaleCommand(resource).speed)).toEqual([220, 340]));

test.each([
  ["standing", [-23, 7, 38], 45, 0],
  ["hold-crouch", [-23, -2, 20], 24, 1],
  ["swimming", [-23, -15, -5], 10, 0],
  ["early-return", [-23, -20, -16], 45, 0],
])(
  "%s passes its height to the samples %j, and its top %i to the ground trace",
  (name, samples, top, flags) => {
    const six = bridges.filter(({ variant }) => variant === name);
    const values = (vector) => vector.map(({ value }) => value);
    expect(six.map(({ content }) => content.level)).toEqual([0, 0, 1, 1, 3, 3]);
    six.forEach(({ content, ground }, i) => {
      expect(values(content.sampleZ)).toEqual(samples);
      expect([ground.mins, ground.maxs, ground.end].flatMap(values)).toEqual([
        -15,
        -15,
        -24,
        15,
        15,
        top,
        0,
        0,
        -0.25,
      ]);
      expect(ground).toMatchObject({ walkable: i % 2 === 0, level: content.level, flags });
    });
  },
);

// This shows that the reports are stable, not that they are right.
test.each([
  ["probes", probeReport],
  ["bridges", bridgeReport],
])("the %s report keeps its bytes", (name, report) =>
  expect(`${JSON.stringify(report())}\n`).toBe(fixture(`posture/golden/${name}.json`).toString()),
);
