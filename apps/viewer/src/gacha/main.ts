import { isWorker, serve } from "../ui/serve.ts";
import { WORK } from "./work.ts";

if (isWorker) serve(WORK);
else import("./page.tsx");
