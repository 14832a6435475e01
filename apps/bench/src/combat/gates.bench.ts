import { race, report, tickwork } from "../measure.ts";

const args = ["combat", "gates", "fixtures/combat/combat-gates.json", "--check", "--threads", "2"];
let megabytes = 0;
const { gates } = race({ gates: () => ({ megabytes } = tickwork(...args)) }, 1);
report("all gates, 1,967,600 matches, on two threads", gates, "s", "60 or less");
report("  peak memory", megabytes, "MB", "under 1,000");
