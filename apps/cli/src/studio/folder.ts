// The only files that Studio touches: the model, and those that it names inside its own folder.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { ProblemError, parseDocument } from "@tickwork/documents";
import { type DiskFile, filesNamedBy, type Saving, type Sync } from "@tickwork/viewer/studio";
import { isProblemError } from "../shell/errors.ts";
import { readBytes, readText, requireWritable } from "../shell/files.ts";
import { readToReplace } from "../shell/overwrite-guard.ts";
import { writeWhole } from "../shell/write.ts";

const MODEL = /\.(ya?ml|json)$/i;
const SHEET = /\.(csv|tsv|txt)$/i;
const READABLE = /\.(ya?ml|json|csv|tsv|txt|xls[xm])$/i;

/** Many programs empty a file and then fill it, so one that is this new is left for the next look. */
const WRITING_MS = 100;

function refuse(file: string, message: string): never {
  throw new ProblemError({ code: "unreadable", message, file });
}

function namesIn(text: string): string[] {
  try {
    return filesNamedBy(parseDocument(text).value);
  } catch (error) {
    if (isProblemError(error)) return [];
    throw error;
  }
}

export class Folder {
  readonly path: string;
  /** The model's name. Undefined until a template is chosen. */
  model?: string;
  /** A model that is a link may lead out of the folder, since the user named it. */
  private target?: string;
  /** By the model on disk, or by an unsaved version of it. */
  private readonly named = new Set<string>();
  private readonly seen = new Map<string, { stamp: string; file: DiskFile }>();

  constructor(file?: string) {
    if (file !== undefined) {
      if (!MODEL.test(requireWritable(file)))
        refuse(file, "Studio edits a model, whose name ends in .yaml, .yml or .json.");
      if (existsSync(file) && !statSync(file).isFile()) refuse(file, "This is no ordinary file.");
      if (existsSync(file)) readToReplace(file, () => readText(file));
      this.model = basename(file);
      this.target = existsSync(file) ? realpathSync(file) : undefined;
    }
    this.path = realpathSync(dirname(file ?? "."));
  }

  /** Throws if the name leads out of the folder, as through `..` or a link. */
  private pathOf(name: string): string {
    if (name === this.model && this.target) return this.target;
    if (!READABLE.test(name)) refuse(name, "Studio reads only YAML, JSON, CSV and .xlsx files.");
    const isInside = (path: string): boolean => {
      const way = relative(this.path, path);
      return way.split(sep)[0] !== ".." && !isAbsolute(way);
    };
    const given = resolve(this.path, name);
    const outside = "Studio reads only files inside the model's folder. Move or copy it there.";
    if (!isInside(given)) refuse(name, outside);
    if (!existsSync(dirname(given))) refuse(name, "The folder for this file does not exist.");
    const path = existsSync(given)
      ? realpathSync(given)
      : join(realpathSync(dirname(given)), basename(given));
    if (!isInside(path)) refuse(name, outside);
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false)
      refuse(name, "This is no ordinary file.");
    return path;
  }

  private read(name: string, isFresh = false): DiskFile {
    try {
      const path = this.pathOf(name);
      const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
      if (!stats) return { version: "" };
      const stamp = String([stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs]);
      const last = this.seen.get(name);
      // Some disks keep coarse times, so a file that has only just changed is read again.
      const age = Math.abs(Date.now() - Number(stats.ctimeMs));
      const isSettled = age > 3000;
      if (last && !isFresh && (last.stamp === stamp || age < WRITING_MS)) return last.file;
      const bytes = readToReplace(path, () => {
        if (name === this.model) for (const each of namesIn(readText(path))) this.named.add(each);
        return readBytes(path);
      });
      // Read in the middle of another program's write, it could be cut short.
      if (last && !isFresh && BigInt(bytes.length) !== stats.size) return last.file;
      const version = createHash("sha256").update(bytes).digest("hex");
      const file = { version, base64: bytes.toString("base64") };
      this.seen.set(name, { stamp: isSettled ? stamp : "", file });
      return file;
    } catch (error) {
      if (!isProblemError(error)) throw error;
      const [{ message }] = error.problems;
      return { version: message, error: message };
    }
  }

  private allow(text?: string): void {
    for (const name of text === undefined ? [] : namesIn(text)) this.named.add(name);
  }

  /** The files that differ from the versions that the page knows. */
  sync({ known, text }: Sync): [string, DiskFile][] {
    if (this.model === undefined) return [];
    this.allow(text);
    const versions = new Map(known);
    const model: [string, DiskFile] = [this.model, this.read(this.model)];
    const others = [...this.named].filter((name) => name !== this.model && versions.has(name));
    return [model, ...others.map((name): [string, DiskFile] => [name, this.read(name)])].filter(
      ([name, { version }]) => versions.get(name) !== version,
    );
  }

  /** Writes nothing if any of the files has changed on disk since the page read it. */
  save({ files, text }: Saving): { saved: boolean; files: [string, DiskFile][] } {
    const named = namesIn(text);
    for (const { name } of files)
      if (name !== this.model && !(named.includes(name) && SHEET.test(name)))
        refuse(name, "Studio writes only the model, and the CSV files that it names.");
    const paths = files.map(({ name }) => this.pathOf(name));
    const saved = files.every(({ name, version }) => {
      const found = this.read(name, true);
      return found.error === undefined ? found.version === version : refuse(name, found.error);
    });
    if (saved)
      for (const [i, { base64 }] of files.entries())
        this.write(paths[i], Buffer.from(base64, "base64"));
    return { saved, files: files.map(({ name }) => [name, this.read(name, true)]) };
  }

  private write(path: string, bytes: Uint8Array): void {
    readToReplace(path, () => {});
    writeWhole(path, [bytes]);
  }

  /** Makes a new model, and the files that come with it. It replaces none. */
  create(name: string, model: Uint8Array, others: readonly [string, Uint8Array][]): void {
    if (this.model !== undefined)
      refuse(name, `Studio already has ${this.model} open. Reload the page.`);
    if (!MODEL.test(name) || basename(name) !== name)
      refuse(name, "Give a name without a folder, such as model.yaml.");
    if (others.some(([other]) => other === name))
      refuse(name, "The example has another file of that name. Choose another.");
    if (this.read(name).version !== "")
      refuse(
        name,
        `${name} is already there. Choose another name, or run: tickwork studio ${name}`,
      );
    const fresh = others.filter(([other, bytes]) => {
      const { version, base64 } = this.read(other);
      if (version !== "" && base64 !== Buffer.from(bytes).toString("base64"))
        refuse(other, `This example needs ${other}, and the folder has another file of that name.`);
      return version === "";
    });
    for (const [each, bytes] of [...fresh, [name, model] as const])
      this.write(this.pathOf(each), bytes);
    this.model = name;
  }
}
