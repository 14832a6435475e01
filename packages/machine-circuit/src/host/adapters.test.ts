import { expect, test } from "vitest";
import { AccessControl, alarmHandler, latchHandler } from "../index.ts";
import { codeOf, edited, faultsOf, range } from "../testing/kit.ts";

const BINDING = { instance_id: "part", device_id: "gate", actuator_id: "door" };

function gate({ controller = {}, door = {} }) {
  const access = new AccessControl();
  access.add({ device_id: "gate", ...controller, actuators: [{ actuator_id: "door", ...door }] });
  access.advanceTick(1);
  return access;
}

test.each([
  [{}, "ok", "released"],
  [{ port: "lock" }, "ok", "engaged"],
  [{ port: "lock", door: { latch_state: "released" } }, "ok", "engaged"],
  [{ door: { position: 0.5 } }, "ok", "released"],
  [{ port: "lock", door: { position: 0.01, latch_state: "released" } }, "door_not_closed"],
  [{ part: "other", tick: 2 }, "invalid_latch_binding"],
  [{ port: "open" }, "invalid_latch_binding"],
  [{ tick: 2, binding: { device_id: "none" } }, "circuit_tick_mismatch"],
  [{ binding: { device_id: "none" } }, "unknown_access_device"],
  ...["unpowered", "isolated", "faulted"].map((power_state) => [
    { controller: { power_state } },
    "controller_unavailable",
  ]),
  [{ controller: { integrity: 0 }, door: { integrity: 0 } }, "controller_unavailable"],
  [{ binding: { actuator_id: "none" } }, "latch_unavailable"],
  [{ door: { integrity: 0 } }, "latch_unavailable"],
  ...["manual", "disabled", "jammed"].map((mode) => [{ door: { mode } }, "latch_unavailable"]),
  [{ door: { latch_state: "damaged" } }, "latch_unavailable"],
])("a latch with %j gives %s, and changes nothing else", (given, code, latch = undefined) => {
  const access = gate(given);
  const before = access.device("gate");
  const handler = latchHandler(access, { ...BINDING, ...given.binding });
  expect(codeOf(handler(given.part ?? "part", given.port ?? "unlock", 1, given.tick ?? 1))).toBe(
    code,
  );
  expect(access.device("gate")).toEqual(
    code === "ok" ? edited(before, { "actuators.0.latch_state": latch }) : before,
  );
});

test.each([
  [{}, "ok", "local"],
  [{ controller: { alarm_state: "local" } }, "ok", "local"],
  [{ controller: { alarm_state: "remote" } }, "ok", "remote"],
  [{ controller: { alarm_state: "disabled" } }, "alarm_unavailable", "disabled"],
  [{ controller: { alarm_state: "faulted" } }, "alarm_unavailable", "faulted"],
  [{ controller: { power_state: "isolated" } }, "controller_unavailable", "quiet"],
  [{ tick: 2 }, "circuit_tick_mismatch", "quiet"],
  [{ part: "other" }, "invalid_alarm_binding", "quiet"],
  [{ port: "lock" }, "invalid_alarm_binding", "quiet"],
])("an alarm with %j gives %s", (given, code, state) => {
  const access = gate(given);
  const handler = alarmHandler(access, BINDING);
  expect(
    codeOf(handler(given.part ?? "part", given.port ?? "raise_alarm", 1, given.tick ?? 1)),
  ).toBe(code);
  expect(access.device("gate").alarm_state).toBe(state);
});

test("devices refuse bad changes whole, and restore as they were", () => {
  const access = gate({});
  const before = access.capture();
  expect(
    [
      access.updateController("gate", { power_state: "faulted", integrity: 2 }),
      access.updateController("none", {}),
      access.updateActuator("gate", "none", {}),
      access.add({ device_id: "gate" }),
      access.advanceTick(3),
    ].map(codeOf),
  ).toEqual([
    "invalid_access_device",
    "unknown_access_device",
    "unknown_actuator",
    "duplicate_access_device",
    "invalid_circuit_tick",
  ]);
  expect(AccessControl.restore(access.capture()).capture()).toEqual(before);
  expect(
    faultsOf(() => AccessControl.restore(edited(before, { "devices.1": before.devices[0] }))),
  ).toEqual(["invalid_devices_snapshot at devices.1.device_id"]);
});

test("there are at most 16384 devices, of 64 actuators", () => {
  const access = new AccessControl();
  const add = (id, count) =>
    codeOf(
      access.add({
        device_id: `${id}`,
        actuators: range(count).map((i) => ({ actuator_id: `${i}` })),
      }),
    );
  expect([add("big", 65), add("big", 64)]).toEqual(["invalid_access_device", "ok"]);
  expect(
    range(16384)
      .map((i) => add(i, 0))
      .slice(-2),
  ).toEqual(["ok", "device_limit"]);
});
