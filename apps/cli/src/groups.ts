import type { Command } from "commander";

interface Group {
  readonly name: string;
  readonly summary: string;
  /** Only the group that is called is loaded, which keeps start-up short. */
  readonly load: () => Promise<{ define(command: Command): void }>;
}

export const GROUPS: readonly Group[] = [
  {
    name: "loop",
    summary: "run, simulate and analyse an economy",
    load: () => import("./loop/index.ts"),
  },
  {
    name: "studio",
    summary: "build an economy in the browser, with answers as you type",
    load: () => import("./studio/index.ts"),
  },
  {
    name: "gacha",
    summary: "work out, disclose and audit a banner's odds",
    load: () => import("./gacha/index.ts"),
  },
  {
    name: "story",
    summary: "play, test and explore a story game",
    load: () => import("./story/index.ts"),
  },
  {
    name: "circuit",
    summary: "run player-wired machines, and check and upgrade their saves",
    load: () => import("./circuit/index.ts"),
  },
  {
    name: "combat",
    summary: "play, replay, balance and rate battles",
    load: () => import("./combat/index.ts"),
  },
  {
    name: "posture",
    summary: "test a port of Urban Terror's posture helper against a bit-exact oracle",
    load: () => import("./posture/index.ts"),
  },
  {
    name: "qvm",
    summary: "inspect, disassemble and run Quake III bytecode",
    load: () => import("./qvm/index.ts"),
  },
  {
    name: "worker",
    summary: "serve the jobs that other machines send with --queue",
    load: () => import("./queue-worker.ts"),
  },
  {
    name: "schema",
    summary: "print the JSON Schema of a kind of file, for editors",
    load: () => import("./schema.ts"),
  },
  {
    name: "examples",
    summary: "copy the starter files into a folder",
    load: () => import("./examples.ts"),
  },
];
