import { serve } from "@tickwork/batch";
import { TASKS } from "./tasks.ts";

export default serve(TASKS);
