import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { fixture } from "../testing/bytecode.ts";
import { readQvm } from "./index.ts";

const QVM = fixture("qvm/posture.qvm");

function read(bytes, options) {
  const dir = mkdtempSync(join(tmpdir(), "tickwork-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFileSync(join(dir, "game"), bytes);
  return readQvm(join(dir, "game"), options);
}

/** An archive whose directory has another value at this offset of its one record. */
function misstated(offset, value) {
  const zip = Buffer.from(zipSync({ "vm/qagame.qvm": QVM }));
  zip.writeUInt32LE(value, zip.lastIndexOf("PK\x01\x02") + offset);
  return zip;
}

test.each([
  ["a bare file", QVM, {}],
  ["a deflated entry", zipSync({ "../odd": new Uint8Array(1), "vm/qagame.qvm": QVM }), {}],
  ["a stored entry in capitals", zipSync({ "VM\\QAGAME.QVM": QVM }, { level: 0 }), {}],
  ["a named entry", zipSync({ "vm/cgame.qvm": QVM }), { entry: "vm/cgame.qvm" }],
])("%s loads", async (_, bytes, options) =>
  expect(QVM.equals((await read(bytes, options)).file)).toBe(true),
);

test.each([
  ["without the entry", zipSync({ "vm/ui.qvm": QVM }), 'no "vm/qagame.qvm". It has "vm/ui.qvm"'],
  ["with nothing", zipSync({}), "It has no .qvm file"],
  ["with the entry twice", zipSync({ "vm/qagame.qvm": QVM, "vm/QAGAME.qvm": QVM }), "2 times"],
  [
    "with a placeholder",
    zipSync({ "vm/qagame.qvm": Buffer.from("NTVE....") }),
    "placeholder for native code",
  ],
  ["with an oversized entry", misstated(24, 2 ** 25 + 1), "over the limit of 32 MiB"],
  ["with an entry larger than it says", misstated(24, 100), "too many bytes"],
  ["with a wrong checksum", misstated(16, 0), "fails its checksum"],
  ["cut short", zipSync({ "vm/qagame.qvm": QVM }).subarray(0, 500), "cannot be read"],
])("an archive %s is refused", (_, bytes, message) => expect(read(bytes)).rejects.toThrow(message));
