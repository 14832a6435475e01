import { isWorker, serve } from "../ui/serve.ts";
import { STUDIO_WORK } from "./work.ts";

if (isWorker) serve(STUDIO_WORK);
else import("./page.tsx");
