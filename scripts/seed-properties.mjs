// Property tests try the same cases on every run. PROPERTY_SEED tries others.
import fc from "fast-check";

fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 1) });
