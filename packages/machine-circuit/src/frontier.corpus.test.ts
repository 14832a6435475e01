import { readdirSync, readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { corpusPath } from "../../../scripts/corpus.mjs";
import { decodeIntent } from "./host/intent.ts";
import {
  AIRLOCK,
  AirlockSystem,
  BOARDS,
  loadBoard,
  loadModule,
  loadSlot,
  MODULES,
  migrateSave,
  unwrap,
} from "./index.ts";
import { DEVELOPER, fixture, wire } from "./testing/kit.ts";
import { sampleWorld } from "./testing/sample.ts";

const read = (name) =>
  JSON.parse(readFileSync(corpusPath(`corpus/frontier-systems/${name}`), "utf8"));
const all = (folder) =>
  readdirSync(corpusPath(`corpus/frontier-systems/${folder}`)).map((name) =>
    read(`${folder}/${name}`),
  );
const ajv = new Ajv2020({ schemas: all("schema"), strictTypes: false });
const conforms = (kind, value) =>
  ajv.validate(`urn:frontier-systems:schema:machine-${kind}`, value);
const expectValid = (kind, value) => expect(conforms(kind, value), ajv.errorsText()).toBe(true);

test.each([
  ["modules/radio_receiver.v1.json", MODULES.receiver],
  ["modules/door_latch.v1.json", MODULES.latch],
  ["modules/igniter.v1.json", MODULES.igniter],
  ["modules/local_alarm.v1.json", MODULES.alarm],
  ["modules/pda_transceiver.v1.json", MODULES.transceiver],
  ["boards/door_stock.v1.json", BOARDS.stock],
  ["boards/door_expanded.v2.json", BOARDS.expanded],
])("%s equals the built-in definition", (name, ours) => expect(ours).toEqual(read(name)));

test.each([
  ["modules", loadModule, 5],
  ["boards", loadBoard, 2],
  ["slots", loadSlot, 3],
])("all %s load unchanged", (folder, load, count) => {
  expect(all(folder)).toHaveLength(count);
  expect(all(folder).map(load)).toEqual(all(folder));
});

test("our own definitions and stored samples fit the schemas", () => {
  // `state` is the one key that we add to a definition.
  for (const { state: _, ...module } of Object.values(MODULES))
    expectValid("module-definition:v1", module);
  for (const board of Object.values(BOARDS)) expectValid("control-board:v1", board);
  for (const version of [1, 2, 3]) {
    const record = fixture(`formats/system-${version}.json`);
    expectValid(`control-system:v${version}`, record);
    expectValid("control-system:v3", migrateSave(record, { to: 3 }));
  }
  for (const { circuit } of unwrap(sampleWorld().capture()).hosts)
    expectValid("control-circuit:v1", circuit);
});

test("an airlock's captures fit the schema, with pulses waiting and through a board job", () => {
  const system = new AirlockSystem({ debugBuild: true });
  system.requestDebugPulse(DEVELOPER);
  system.advance();
  for (const [operation, parameters] of [
    ["isolate", {}],
    ["remove", { instance_id: AIRLOCK.latch }],
    ["replace_board", { target_board_id: AIRLOCK.spareBoard }],
  ]) {
    expectValid("control-system:v3", unwrap(system.capture()));
    unwrap(system.maintain({ schema_version: 2, operation, parameters }, DEVELOPER));
  }
  for (let tick = 0; tick <= 180; tick++) {
    expectValid("control-system:v3", unwrap(system.capture()));
    system.advance();
  }
});

test.each([1, 2])(
  "an intent of version %i decodes exactly when it fits its schema",
  (schema_version) => {
    const operations = [
      "isolate",
      "restore_power",
      "remove",
      "install",
      "attach_wire",
      "detach_wire",
      "replace_board",
      "resume_board_job",
      "cancel_board_job",
      "tune",
    ];
    const shapes = [
      {},
      { instance_id: "a" },
      { instance_id: " " },
      { instance_id: "a", slot_id: "b" },
      wire("a.b", "c.d"),
      { wire_id: "w" },
      { target_board_id: "b" },
      [],
    ];
    for (const operation of operations) {
      for (const parameters of shapes) {
        const intent = { schema_version, operation, parameters };
        expect(decodeIntent(intent, 2).ok, JSON.stringify(intent)).toBe(
          conforms(`maintenance-intent:v${schema_version}`, intent),
        );
      }
    }
  },
);
