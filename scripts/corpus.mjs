// Other people's files are read in place, from TICKWORK_CORPUS or a folder beside the checkout.
import { existsSync } from "node:fs";
import { resolve } from "node:path";

const CORPUS = resolve(process.env.TICKWORK_CORPUS ?? resolve(import.meta.dirname, "../../shared"));

export function corpusPath(name) {
  const path = resolve(CORPUS, name);
  if (!existsSync(path))
    throw new Error(`${path} is missing. Set TICKWORK_CORPUS to the corpus folder.`);
  return path;
}
