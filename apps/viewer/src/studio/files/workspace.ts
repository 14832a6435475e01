// Keeps the editor and the disk in step: saving, changes from outside, and clashes between them.
import { redoDepth, undoDepth } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { DecimalMark, Path } from "@tickwork/documents";
import type { Json } from "@tickwork/loop-state/editing";
import { messageOf } from "../../ui/serve.ts";
import { modelIn } from "../edit/items.ts";
import { type DiskFile, filesNamedBy } from "../protocol.ts";
import type { Source } from "../read.ts";
import { BUFFERS, type Change, namedFiles, transactionOf } from "./buffers.ts";
import { type Base, Drafts } from "./drafts.ts";
import { merged } from "./merge.ts";
import { base64OfText, bytesFrom, call, textFrom, Unreachable } from "./server.ts";

export interface Snapshot {
  /** Undefined until the model and its files have been read. */
  readonly source?: Source;
  /** The last text that could be parsed, as data. */
  readonly model: Json;
  readonly isParsed: boolean;
  /** The text has changed since `source`. */
  readonly isBehind: boolean;
  readonly unsaved: readonly string[];
  /** Files that changed on disk under unsaved edits. */
  readonly clashes: readonly string[];
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  readonly isOffline: boolean;
  /** Whether the browser holds a copy of the unsaved edits. */
  readonly isKept: boolean;
  readonly notice?: string;
}

const POLL_MS = 400;

/** A long text waits for a longer pause in the typing, since reading it takes longer. */
const pauseFor = (length: number): number => Math.min(400, 20 + length / 60);

export class Workspace {
  readonly file: string;
  readonly decimalMark?: DecimalMark;
  readonly view: EditorView;
  snapshot: Snapshot = {
    model: {},
    isParsed: true,
    isBehind: false,
    unsaved: [],
    clashes: [],
    canUndo: false,
    canRedo: false,
    isOffline: false,
    isKept: true,
  };
  /** Each file's `content` is in the editor's terms: the model's text, or another's base64. */
  private readonly disk = new Map<string, DiskFile & { content?: string }>();
  private readonly bases = new Map<string, Base>();
  private readonly listeners = new Set<() => void>();
  private readonly drafts: Drafts;
  private timer?: number;
  private queue: Promise<unknown> = Promise.resolve();
  private isStarted = false;

  constructor(
    { folder, file, decimalMark }: { folder: string; file: string; decimalMark?: DecimalMark },
    extensions: Extension,
  ) {
    this.decimalMark = decimalMark;
    this.file = file;
    this.drafts = new Drafts(`${folder}/${file}`);
    const listener = EditorView.updateListener.of(({ docChanged, state, startState }) => {
      if (!docChanged && state.field(namedFiles) === startState.field(namedFiles)) return;
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.publish(), pauseFor(state.doc.length));
      if (!this.snapshot.isBehind) this.tell({ isBehind: true, notice: undefined });
    });
    this.view = new EditorView({ extensions: [extensions, BUFFERS, listener] });
    addEventListener("beforeunload", (event) => {
      // A field hands on its text when it is left.
      (document.activeElement as HTMLElement | null)?.blur();
      this.publish();
      if (!this.snapshot.isKept) event.preventDefault();
    });
    void this.start();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  get text(): string {
    return this.view.state.doc.toString();
  }

  contentOf(name: string): string | undefined {
    return name === this.file ? this.text : this.view.state.field(namedFiles).get(name);
  }

  diskContentOf(name: string): string | undefined {
    return this.disk.get(name)?.content;
  }

  tell(change: Partial<Snapshot>): void {
    this.snapshot = { ...this.snapshot, ...change };
    for (const listener of this.listeners) listener();
  }

  /** Makes one step of the history. A refusal is shown, changes nothing, and gives false. */
  edit(change: (text: string) => string | Change): boolean {
    try {
      const isBlankJson = /\.json$/i.test(this.file) && this.text.trim() === "";
      const made = change(isBlankJson ? "{}" : this.text);
      this.apply(typeof made === "string" ? { text: made } : made);
      this.publish();
      return true;
    } catch (error) {
      this.tell({ notice: messageOf(error) });
      return false;
    }
  }

  /** `edit` for a change that makes an item. Gives that item's path. */
  make(change: (text: string) => { text: string; path: Path }): Path | undefined {
    let path: Path | undefined;
    this.edit((text) => {
      const made = change(text);
      path = made.path;
      return made.text;
    });
    return path;
  }

  private apply(change: Change): void {
    this.view.dispatch(transactionOf(this.view.state, change));
  }

  private load(name: string, content: string, way?: "load"): void {
    this.apply(name === this.file ? { text: content, way } : { files: [[name, content]], way });
  }

  private isEdited(name: string): boolean {
    const content = this.contentOf(name);
    return content !== undefined && content !== (this.diskContentOf(name) ?? "");
  }

  private publish(): void {
    clearTimeout(this.timer);
    if (!this.isStarted) return;
    const { file, text, snapshot, view } = this;
    const parsed = modelIn(text, file);
    const model = parsed ?? snapshot.model;
    const names = filesNamedBy(model).filter((name) => name !== file);
    const others = [...view.state.field(namedFiles).keys()].filter(
      (name) => !parsed || names.includes(name),
    );
    const unsaved = [...others, file].filter((name) => this.isEdited(name));
    const isWaiting = !snapshot.isOffline && names.some((name) => !this.disk.has(name));
    if (isWaiting) void this.sync();
    const named = names.flatMap((name): [string, Uint8Array | string][] => {
      const [content, error] = [this.contentOf(name), this.disk.get(name)?.error];
      const found = error ?? (content === undefined ? content : bytesFrom(content));
      return found === undefined ? [] : [[name, found]];
    });
    this.tell({
      source: isWaiting
        ? snapshot.source
        : { file, text, named: new Map(named), decimalMark: this.decimalMark },
      model,
      isParsed: parsed !== undefined,
      isBehind: isWaiting,
      unsaved,
      clashes: unsaved.filter(
        (name) =>
          this.diskContentOf(name) !== undefined &&
          this.disk.get(name)?.version !== this.bases.get(name)?.version,
      ),
      canUndo: undoDepth(view.state) > 0,
      canRedo: redoDepth(view.state) > 0,
      isKept: this.drafts.keep(
        unsaved.map((name) => [
          name,
          this.contentOf(name) ?? "",
          this.bases.get(name) ?? { version: "" },
        ]),
      ),
    });
  }

  /** Takes in a file as the disk has it now. With `isOurs`, it is what was just saved. */
  private hear(name: string, found: DiskFile, isOurs = false): void {
    const isFirst = !this.disk.has(name);
    const isUntouched = !this.isEdited(name);
    const { base64 } = found;
    const content =
      name === this.file && base64 !== undefined
        ? textFrom(base64)
            .replace(/^\uFEFF/, "")
            .replace(/\r\n?/g, "\n")
        : base64;
    this.disk.set(name, { ...found, content });
    if (name === this.file && found.error) this.tell({ notice: `${name}: ${found.error}` });
    if (isUntouched && !isOurs && content !== undefined)
      this.load(name, content, isFirst ? "load" : undefined);
    // A file that has gone stays in the editor, as unsaved.
    if (isOurs || content === undefined || !this.isEdited(name))
      this.bases.set(name, { version: found.version, content });
  }

  /** Calls go one at a time, so that an answer is never older than a save. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work).catch((error) => {
      const isOffline = error instanceof Unreachable;
      if (!isOffline) return this.tell({ notice: messageOf(error) });
      if (this.snapshot.isOffline) return;
      this.tell({ isOffline });
      this.publish();
    });
    this.queue = done;
    return done;
  }

  private async fetchChanges(): Promise<void> {
    const names = [this.file, ...filesNamedBy(this.snapshot.model)];
    const known = names.map((name) => [name, this.disk.get(name)?.version ?? null] as const);
    const text = known.some(([, version]) => version === null)
      ? JSON.stringify(this.snapshot.model)
      : undefined;
    const changed = await call("sync", { known, text });
    for (const [name, found] of changed) this.hear(name, found);
    if (this.snapshot.isOffline) this.tell({ isOffline: false });
    if (changed.length > 0) this.publish();
  }

  private sync(): Promise<void> {
    return this.inTurn(() => this.fetchChanges());
  }

  private async start(): Promise<void> {
    const [draft] = await Promise.all([this.drafts.adopt(), this.sync()]);
    for (const [name, content, base] of draft) {
      this.load(name, content);
      if (this.isEdited(name)) this.bases.set(name, base);
    }
    this.isStarted = true;
    this.publish();
    for (;;) {
      await new Promise((resolve) =>
        setTimeout(resolve, POLL_MS * (this.snapshot.isOffline ? 5 : 1)),
      );
      await this.sync();
    }
  }

  /** The file's bytes in base64. The model keeps the line ends and byte order mark that it came with. */
  encoded(name: string): string {
    if (name !== this.file) return this.contentOf(name) ?? "";
    const old = textFrom(this.disk.get(name)?.base64 ?? "");
    const text = old.includes("\r\n") ? this.text.replaceAll("\n", "\r\n") : this.text;
    return base64OfText(old.startsWith("\uFEFF") ? `\uFEFF${text}` : text);
  }

  save(): Promise<void> {
    return this.inTurn(async () => {
      this.publish();
      const files = this.snapshot.unsaved.map((name) => ({
        name,
        version: this.bases.get(name)?.version ?? "",
        base64: this.encoded(name),
      }));
      if (files.length === 0) return;
      const reply = await call("save", { text: JSON.stringify(this.snapshot.model), files });
      for (const [name, found] of reply.files) this.hear(name, found, reply.saved);
      this.tell({
        notice: reply.saved ? undefined : "Nothing was saved, because a file has changed on disk.",
      });
      this.publish();
    });
  }

  /** The file with the editor's changes and the disk's, if they are to different lines. */
  bothOf(name: string): string | undefined {
    const base = this.bases.get(name)?.content;
    if (base === undefined) return undefined;
    const [mine, theirs] = [this.contentOf(name) ?? "", this.diskContentOf(name) ?? ""];
    if (name === this.file) return merged(base, mine, theirs);
    const bytes = merged(atob(base), atob(mine), atob(theirs));
    return bytes && btoa(bytes);
  }

  /** Ends a clash. Taking in the disk's changes can be undone. */
  resolve(name: string, keeps: "mine" | "disk" | "both"): void {
    const { version = "", content = "" } = this.disk.get(name) ?? {};
    const kept = keeps === "both" ? this.bothOf(name) : content;
    if (kept === undefined) return;
    this.bases.set(name, { version, content });
    if (keeps !== "mine") this.load(name, kept);
    this.tell({ notice: undefined });
    this.publish();
  }
}
