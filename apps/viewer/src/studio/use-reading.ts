import { useState } from "react";
import type { Snapshot } from "./files/workspace.ts";
import type { Loaded, Reading } from "./read.ts";
import { useStudioWork } from "./use-work.ts";

interface Kept {
  readonly reading?: Reading;
  /** From the last text that loaded. It stays the same object until an answer could differ. */
  readonly loaded?: Loaded;
  /** From the last text that could be drawn, as JSON. */
  readonly picture: string;
}

/** What a worker makes of the text. `isCurrent` is false while that is about an earlier one. */
export function useReading({
  source,
  isBehind,
}: Snapshot): Kept & { isCurrent: boolean; failure?: string } {
  const { answer: reading, busy, error } = useStudioWork("read", source);
  const [kept, keep] = useState<Kept>({ picture: JSON.stringify({ figures: [], links: [] }) });
  if (reading && reading !== kept.reading)
    keep({
      reading,
      loaded:
        reading.loaded && reading.loaded.key !== kept.loaded?.key ? reading.loaded : kept.loaded,
      picture: reading.picture ? JSON.stringify(reading.picture) : kept.picture,
    });
  return { ...kept, isCurrent: reading !== undefined && !busy && !isBehind, failure: error };
}
