import { type UseWork, useWork } from "../ui/work.tsx";
import type { STUDIO_WORK } from "./work.ts";

export const useStudioWork: UseWork<typeof STUDIO_WORK> = useWork;
