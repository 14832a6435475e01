// What Studio's page and its server say to each other.
import { type DecimalMark, splitSheetName } from "@tickwork/documents";

export interface Template {
  readonly file: string;
  readonly title: string;
  readonly hasRules: boolean;
}

export interface StudioData {
  /** Stands for the model's folder, without giving its path away. */
  readonly folder: string;
  /** The model's name in that folder. Absent until a template is chosen. */
  readonly file?: string;
  readonly decimalMark?: DecimalMark;
  readonly templates: readonly Template[];
}

export interface DiskFile {
  /** It differs whenever the rest does, and is empty if there is no such file. */
  readonly version: string;
  readonly base64?: string;
  readonly error?: string;
}

export interface Sync {
  /** Each file that the page wants, with the version that it has. */
  readonly known: readonly (readonly [name: string, version: string | null])[];
  /** The model as edited, when it names a file that the page does not have yet. */
  readonly text?: string;
}

export interface Saving {
  readonly text: string;
  /** `version` is the one that the edits were made to. */
  readonly files: readonly { name: string; version: string; base64: string }[];
}

export interface Creation {
  readonly name: string;
  readonly template?: string;
}

/** The files behind a parsed model's tables and banners. */
export function filesNamedBy(json: unknown): string[] {
  const { tables, banners } = Object(json);
  const entries = [tables, banners].flatMap((section) =>
    typeof section === "object" ? Object.values(section ?? {}) : [],
  );
  const names = entries.flatMap((each) =>
    typeof each === "string" ? splitSheetName(each).file : [],
  );
  return [...new Set(names)];
}
