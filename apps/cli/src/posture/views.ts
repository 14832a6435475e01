import {
  BASE_STATE,
  type FieldValue,
  type FloatRecord,
  floatFromBits,
  floatText,
  type Labelled,
  LEGS_STANDCR,
  type PostureRequest,
  type StateRecord,
  type Vector,
} from "@tickwork/qvm-posture";
import { dim, type Line } from "../shell/text.ts";

export function shortFloat({ bits }: FloatRecord): string {
  return floatText(floatFromBits(Number(bits)));
}

export function valueText(value: FieldValue): string {
  return typeof value === "object" ? `${shortFloat(value)} (${value.bits})` : String(value);
}

export function vectorText(vector: Vector<FloatRecord>): string {
  return `(${vector.map(shortFloat).join(", ")})`;
}

export function requestText(request: PostureRequest<FloatRecord>): string {
  if (request.kind === "sqrt") return `sqrt of ${valueText(request.argument)}`;
  if (request.kind === "animation")
    return `animation ${request.animation} (${request.animation === LEGS_STANDCR ? "LEGS_STANDCR" : "LEGS_CRSTAND"})`;
  const { mins, maxs, client, mask } = request;
  return `trace ${vectorText(mins)} to ${vectorText(maxs)} at the position, client ${client}, mask 0x${(mask >>> 0).toString(16)}`;
}

/** The flags of `posture eval` that give this state. */
export function stateFlags(state: StateRecord): string {
  return Object.entries(state)
    .flatMap(([name, value]) => {
      const plain = typeof value === "object" ? floatFromBits(Number(value.bits)) : value;
      if (Object.is(plain, BASE_STATE[name as keyof StateRecord])) return [];
      const isWhole = Number.isSafeInteger(plain) && !Object.is(plain, -0);
      return `--${name} ${typeof value === "object" && !isWhole ? value.bits : plain}`;
    })
    .join(" ");
}

export function labelLines({ notice, provenance }: Labelled): Line[] {
  return [
    "",
    ...provenance.map(({ section, label, note }) => dim(`${section} (${label}): ${note}`)),
    dim(notice),
  ];
}
