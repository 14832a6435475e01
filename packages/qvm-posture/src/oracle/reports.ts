import { type Bridge, bridges } from "./bridges.ts";
import {
  branchOf,
  explainPosture,
  type PostureBranch,
  type PostureExplanation,
} from "./explain.ts";
import { outcomeOf } from "./posture.ts";
import { standardProbes } from "./probes.ts";
import {
  boxRecord,
  type FloatRecord,
  floatRecord,
  outcomeRecord,
  type StateRecord,
  stateRecord,
  vectorRecord,
} from "./records.ts";
import { type PostureOutcome, type PostureState, postureState } from "./state.ts";

/** Recovered from the game's bytecode by others, inferred from Quake III, or chosen here. */
export type Label = "recovered" | "inferred" | "chosen";

export interface Provenance {
  readonly section: string;
  readonly label: Label;
  readonly note: string;
}

export interface Labelled {
  readonly notice: string;
  readonly provenance: readonly Provenance[];
}

export interface ProbeRecord {
  readonly input: StateRecord;
  readonly branch: PostureBranch;
  readonly outcome: PostureOutcome<FloatRecord>;
}

export interface StateReport extends Labelled, ProbeRecord, PostureExplanation {}

export interface ProbeReport extends Labelled {
  readonly format: "posture-probes/1";
  readonly probes: readonly (ProbeRecord & { readonly id: string })[];
}

export interface BridgeReport extends Labelled {
  readonly format: "posture-bridges/1";
  readonly bridges: readonly (Omit<Bridge<FloatRecord>, "input"> & {
    readonly input: StateRecord;
  })[];
}

const NOTICE =
  "The oracle follows a published description. Its authors have not compared it with the game.";

function labelled(...rows: (readonly [string, Label, string])[]): Labelled {
  return {
    notice: NOTICE,
    provenance: rows.map(([section, label, note]) => ({ section, label, note })),
  };
}

const RULE = [
  ["outcome", "recovered", "the bounds, heights, transitions, resource cost and requests"],
  [
    "outcome",
    "chosen",
    "the grouping of the entry condition, a signed level, and each rounding of the speed",
  ],
  ["branch", "chosen", "the names of the branches"],
] as const;

function probeRecord(state: PostureState): ProbeRecord {
  return {
    input: stateRecord(state),
    branch: branchOf(state),
    outcome: outcomeRecord(outcomeOf(state)),
  };
}

/** One state with its outcome and the reasons for it. */
export function stateReport(fields: Partial<PostureState> = {}): StateReport {
  return { ...labelled(...RULE), ...probeRecord(postureState(fields)), ...explainPosture(fields) };
}

export function probeReport(): ProbeReport {
  return {
    format: "posture-probes/1",
    ...labelled(
      ["input", "chosen", "the axes, their order and this format; only the count is recovered"],
      ...RULE,
    ),
    probes: standardProbes().map(({ id, input }) => ({ id, ...probeRecord(input) })),
  };
}

export function bridgeReport(): BridgeReport {
  return {
    format: "posture-bridges/1",
    ...labelled(
      [
        "input",
        "chosen",
        "the variants, contents, normals and this format; only their counts are recovered",
      ],
      ["content", "inferred", "the three sample heights and the level"],
      ["ground", "inferred", "the trace 0.25 downward and the walkable slope"],
      [
        "scale.speed",
        "recovered",
        "340 above a resource of 10, else 220, for forward 81, right 0 and buttons 256",
      ],
      ["scale.scale", "inferred", "the formula, with up 0"],
    ),
    bridges: bridges().map(({ id, variant, input, content, ground, scale }) => ({
      id,
      variant,
      input: stateRecord(input),
      content: { ...content, sampleZ: vectorRecord(content.sampleZ) },
      ground: {
        ...ground,
        ...boxRecord(ground),
        start: vectorRecord(ground.start),
        end: vectorRecord(ground.end),
        normal: vectorRecord(ground.normal),
      },
      scale: { ...scale, scale: floatRecord(scale.scale) },
    })),
  };
}

export const CHECK_LABELS = labelled(
  ["probes", "chosen", "the inputs, and how a candidate is run"],
  ["expected", "recovered", "the rule, with the readings that the oracle chooses"],
);

export const QVM_CHECK_LABELS = labelled(
  ...CHECK_LABELS.provenance.map(({ section, label, note }) => [section, label, note] as const),
  ["offsets", "inferred", "the frame pointer, the player-state pointer, up and the velocities"],
);
