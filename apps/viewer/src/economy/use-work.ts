import { type UseWork, useWork } from "../ui/work.tsx";
import type { WORK } from "./work.ts";

export const useEngine: UseWork<typeof WORK> = useWork;
