// On Node 20, `--import tsx` does not reach worker threads. Preloading this file does.
import { register } from "tsx/esm/api";

register();
