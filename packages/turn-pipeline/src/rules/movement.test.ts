import { expect, test } from "vitest";
import { after, ann, codeOf, home, LIGHT, node, session } from "../testing/toy.ts";

const arrival = (it) => [it.state.location, it.result.minutes_passed];
const travel = (it, location, method, ...with_characters) =>
  it.act("travel", { location, with_characters, extra: { method } });
const rooms = (yard = "", fields = "") =>
  home(`{ id: hall, name: Hall }, { id: yard, name: Yard, ${yard} }`, fields);

test("move takes the first open way in its direction", () => {
  const ways =
    "[{ to: a, direction: ne, when: flags.lit }, { to: b, direction: North-East }, { to: c, direction: northeast }]";
  const map = home(
    `{ id: hall, name: H, connections: ${ways} }, { id: a, name: A }, { id: b, name: B, access: {} }, { id: c, name: C }`,
  );
  const it = session(map).act("move", { direction: "ne" });
  expect(arrival(it)).toEqual(["c", 10]);
  expect(() => it.act("move", { direction: "sw" })).toThrow(/no open way/);
  expect(after([LIGHT, "{ type: move, direction: ne }"], map).state.location).toBe("a");
});

test("goto needs no way and no discovery, but stays in its zone, which move_to need not", () => {
  expect(session().go("attic").state.discovered.locations).toContain("attic");
  expect(() => session().go("wood")).toThrow(/another zone/);
  expect(arrival(after("{ type: move_to, location: wood }"))).toEqual(["wood", 10]);
});

test("local minutes come from the zone, else the node, else the defaults", () => {
  const slow = node("hub", "time_behavior: { movement: long }");
  const cases = [rooms("", "time_cost: 3"), rooms("", "time_category: talk"), rooms()];
  expect(cases.map((zone) => arrival(session(zone, slow).go("yard"))[1])).toEqual([3, 2, 60]);
});

test("the latest effect decides a lock, else its condition, else locked", () => {
  const [lock, unlock] = ["lock", "unlock"].map((type) => `{ type: ${type}, locations: [yard] }`);
  const opens = (effects, access) =>
    !codeOf(() => after(effects, rooms(`access: { ${access} }`)).go("yard"));
  expect([
    opens(LIGHT, "locked: true"),
    opens(LIGHT, "locked: true, when: flags.lit"),
    opens(LIGHT, "when: never"),
  ]).toEqual([false, true, false]);
  expect([opens([lock, unlock], "when: never"), opens([unlock, lock], "when: always")]).toEqual([
    true,
    false,
  ]);
  expect(after("{ type: unlock, locations: [attic] }").state.discovered.locations).toContain(
    "attic",
  );
  expect(() => travel(after("{ type: lock, zones: [wild] }"), "wood")).toThrow(/locked/);
});

test("travel costs distance by the method's pace, and walks unless told", () => {
  expect(arrival(travel(session(), "wood"))).toEqual(["wood", 21]);
  expect(arrival(travel(session(), "wood", "bus"))).toEqual(["wood", 5]);
  const cart = "movement: { methods: { cart: { category: step } } }";
  expect(arrival(after("{ type: travel_to, location: cave, method: cart }", cart))).toEqual([
    "cave",
    30,
  ]);
  expect(arrival(travel(session(), "yard"))).toEqual(["yard", 10]);
});

test("routes are one-way, and keep to their methods and exceptions", () => {
  expect(() => travel(travel(session(), "wood"), "hall")).toThrow(/no route/);
  const routes = rooms(
    "",
    "connections: [{ to: [all], exceptions: [wild] }, { to: all, methods: [bus], distance: 20 }]",
  );
  expect(arrival(travel(session(routes), "wood"))).toEqual(["wood", 30]);
  expect(() => travel(session(routes), "wood", "walk")).toThrow(/by bus/);
  expect(arrival(travel(session(rooms()), "wood"))).toEqual(["wood", 7]);
});

test("with use_entry_exit, travel goes from an exit to an entrance", () => {
  const wild =
    "zones: [{ id: wild, name: W, access: { hidden_until_discovered: true }, entrances: [wood], locations: [{ id: wood, name: Wood }, { id: cave, name: C }] }]";
  const it = session(rooms("", "exits: [yard]"), wild, "movement: { use_entry_exit: true }");
  expect(() => travel(it, "wood")).toThrow(/way out of Home is at Yard/);
  expect(() => travel(it.go("yard"), "cave")).toThrow(/way into W is at Wood/);
  expect(travel(it, "wood").state.discovered.zones).toContain("wild");
});

test("a companion stays until the player moves on alone", () => {
  const it = session().go("yard", "ann");
  expect(it.wait().state.present).toContain("ann");
  expect(it.go("attic").state.present).toEqual(["player"]);
  expect(() => it.go("yard", "ann")).toThrow(/not here/);
});

test.each([
  ["gates: [{ id: follow_player, when: never, refusal: R }]", false, false],
  [
    "gates: [{ id: follow_player, when: never, refusal: R }, { id: follow_player_goto, when: always, refusal: R }]",
    true,
    false,
  ],
  [
    "movement: { willing_locations: [{ location: yard }, { location: wood, when: never }] }",
    true,
    false,
  ],
  ["movement: { willing_zones: [{ zone: wild, methods: [walk] }] }", false, true],
  ["movement: { willing_zones: [{ zone: wild, methods: [bus] }, { zone: home }] }", true, false],
])("with %s, a goto is %s and a walk is %s", (fields, goes, walks) => {
  expect(!codeOf(() => session(ann(fields)).go("yard", "ann"))).toBe(goes);
  expect(!codeOf(() => travel(session(ann(fields)), "wood", "walk", "ann"))).toBe(walks);
});
