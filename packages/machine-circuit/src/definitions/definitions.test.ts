import { expect, test } from "vitest";
import { compareIds, isId } from "../ids.ts";
import { BOARDS, Catalog, loadBoard, loadModule, loadSlot, MODULES } from "../index.ts";
import { codeOf, edited, faultsOf, port, range, slot } from "../testing/kit.ts";

test.each([
  ["x".repeat(128), true],
  ["x".repeat(129), false],
  ["😀".repeat(128), true],
  ["😀".repeat(129), false],
  ["", false],
  [" \t\n", false],
  [" ! ", true],
  ["__proto__", true],
  [7, false],
])("id %#", (id, isValid) => expect(isId(id)).toBe(isValid));

test("ids sort by code point", () => {
  expect(["😀", "\ufffd", "a", "B", "ab", "é"].sort(compareIds)).toEqual([
    "B",
    "a",
    "ab",
    "é",
    "\ufffd",
    "😀",
  ]);
});

const ports = (count) => range(count).map((i) => port(`p${i}`, "input"));
const names = (count) => range(count).map(String);

test.each([
  [{ size_units: 1024, ports: ports(32), required_host_capabilities: names(64) }, []],
  [{ size_units: 1025 }, ["invalid_module_definition at size_units"]],
  [{ size_units: 0 }, ["invalid_module_definition at size_units"]],
  [{ ports: ports(33) }, ["invalid_module_definition at ports"]],
  [
    { required_host_capabilities: names(65) },
    ["invalid_module_definition at required_host_capabilities"],
  ],
  [
    { required_host_capabilities: ["a", "a"] },
    ["invalid_module_definition at required_host_capabilities"],
  ],
  [{ idle_power_watts: -1 }, ["invalid_module_definition at idle_power_watts"]],
  [{ colour: "red" }, ["invalid_module_definition at colour"]],
  [{ "ports.0.direction": "both" }, ["invalid_control_port at ports.0.direction"]],
  [{ "ports.1.port_id": "in" }, ["duplicate_module_port at ports.1"]],
])("module %#", (edits, faults) => {
  expect(faultsOf(() => loadModule(edited(MODULES.relay, edits)))).toEqual(faults);
});

test.each([
  [{ slots: names(64).map((id) => slot(id)) }, []],
  [{ slots: names(65).map((id) => slot(id)) }, ["invalid_control_board at slots"]],
  [{ slots: [] }, ["invalid_control_board at slots"]],
  [{ revision: 0 }, ["invalid_control_board at revision"]],
  [
    { "slots.0.allowed_module_families": [] },
    ["invalid_module_slot at slots.0.allowed_module_families"],
  ],
  [{ "slots.2.slot_id": "door.utility.1" }, ["duplicate_control_board_slot at slots.2"]],
])("board %#", (edits, faults) => {
  expect(faultsOf(() => loadBoard(edited(BOARDS.expanded, edits)))).toEqual(faults);
});

test("a slot loads alone", () => {
  expect(loadSlot(slot("a"))).toEqual(slot("a"));
  expect(faultsOf(() => loadSlot(slot("a", { capacity_units: 0 })))).toEqual([
    "invalid_module_slot at capacity_units",
  ]);
});

test("a catalog keys modules by id and revision, and holds 4096", () => {
  const catalog = new Catalog(["logic.relay.v1"]);
  const add = (revision) => codeOf(catalog.addModule({ ...MODULES.relay, revision }));
  expect(codeOf(catalog.addModule({}))).toBe("invalid_module_definition");
  expect(codeOf(catalog.addModule(MODULES.latch))).toBe("unknown_module_handler");
  expect(new Set(range(4096).map((i) => add(i + 1)))).toEqual(new Set(["ok"]));
  expect([add(1), add(4097)]).toEqual(["module_revision_exists", "module_catalog_full"]);
  expect(catalog.module("module.relay.utility", 7).value.revision).toBe(7);
  expect(codeOf(catalog.module("module.relay.utility", 4097))).toBe("unknown_module_definition");
});

test("a catalog keys boards by id and revision, and holds 4096", () => {
  const catalog = new Catalog([]);
  const add = (revision) => codeOf(catalog.addBoard({ ...BOARDS.stock, revision }));
  expect(new Set(range(4096).map((i) => add(i + 1)))).toEqual(new Set(["ok"]));
  expect([add(1), add(4097)]).toEqual(["board_revision_exists", "board_catalog_full"]);
  expect(codeOf(catalog.board("board.rack", 1))).toBe("unknown_control_board");
});
