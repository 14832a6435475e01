import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { scratch } from "./programs.ts";

/** The declarations of a built entry, with every type that they reach. */
export function apiOf(folder, entry) {
  const [declarations, out] = [join(folder, entry.replace(/\.js$/, ".d.ts")), scratch()];
  const compilerOptions = {
    module: "nodenext",
    target: "es2023",
    strict: true,
    skipLibCheck: true,
    types: [],
  };
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: join(folder, "package.json"),
    configObjectFullPath: undefined,
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: declarations,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: [declarations] } },
      apiReport: {
        enabled: true,
        reportFileName: "entry",
        reportFolder: out,
        reportTempFolder: out,
        includeForgottenExports: true,
      },
    },
  });
  Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => Object.assign(message, { handled: true }),
  });
  const [, code] = /^```ts\n(.*)^```/ms.exec(readFileSync(join(out, "entry.api.md"), "utf8"));
  return code.replace(/^\s*(\/\/.*)?\n/gm, "");
}
