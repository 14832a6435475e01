// What flags.full.test.ts needs in order to run every flag of every command.
//
// A flag needs no entry if one of its command's `--help` examples shows it, or if it takes no value
// or one of a list. Paths are as `tickwork examples` leaves them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./cli.ts";

const CATALOG = "--catalog examples/combat/catalog.json";
const WRITER = "--base-url {model} --model writer";

/** The command line that a flag is added to, where the command's first example will not do. */
export const BASES = {
  "loop run": "loop run examples/loop/season.yaml --profile free",
  "loop sim": "loop sim examples/loop/season.yaml --runs 50",
  "loop exact": "loop exact examples/loop/season.yaml --steps 2 --profile free",
  "loop sweep":
    'loop sweep examples/loop/season.yaml --profile free --runs 50 --steps 2 --vary weekly_gems=0..10:5 --metric "mean(gems)"',
  "loop solve":
    'loop solve examples/loop/season.yaml --profile free --runs 50 --steps 2 --vary daily_gems=0..10 --target "mean(gems) = 5"',
  "loop sensitivity":
    'loop sensitivity examples/loop/season.yaml --profile free --runs 50 --steps 2 --metric "mean(gems)"',
  "loop forecast": "loop forecast examples/loop/season.yaml --profile free --runs 50",
  "loop arbitrage": "loop arbitrage examples/loop/season.yaml --profile free",
  "loop diff":
    "loop diff examples/loop/season.yaml examples/loop/season-kinder.yaml --profile free --runs 50",
  "loop play": "loop play examples/loop/season.yaml --profile free",
  "loop export": "loop export examples/loop/season.yaml --profile free",
  "loop check": "loop check examples/loop/season.yaml --profile free",
  "loop test": "loop test examples/loop/season.yaml --runs 50 --expect 'mean(gems) >= 0'",
  "gacha odds": "gacha odds examples/gacha/character.yaml",
  "gacha sim": "gacha sim examples/gacha/character.yaml --runs 50",
  "story explore": "story explore examples/story/kite_fair --runs 2 --turns 5",
  "combat gates": "combat gates gates.json",
  "combat match": `combat match ${CATALOG}`,
  "combat sweep": "combat sweep examples/combat/gates.json --vary mochi.hp=120",
  "combat issue": `combat issue ${CATALOG} --player {new}`,
  "combat play": `combat play ${CATALOG} --player {new} --auto`,
  "posture check":
    "posture check --qvm examples/qvm/posture.qvm --helper 20 --animation-helper 503",
  "qvm disasm": "qvm disasm examples/qvm/posture.qvm",
  "qvm info": "qvm info examples/qvm/posture.qvm",
};

/**
 * What follows a flag, by "group command --flag", "group --flag" or "--flag": its value, and any other
 * flags that it needs. A sample that starts with "tickwork" is a whole command line.
 *
 * `{redis}` and `{model}` are servers on loopback, and `{new}` is a name that no earlier run used.
 */
export const SAMPLES = {
  "--out": "{new}.txt",
  "--html": "{new}.html",
  "--seed": "7",
  "--threads": "1",
  "--queue": "{redis}",
  "--runs": "20",

  "loop --set": "daily_gems=100",
  "loop --profile": "whale",
  "loop --params": "examples/loop/season-profiles.csv",
  "loop --steps": "3",
  "loop --track": "gems",
  "loop --metric": '"mean(gems)"',
  "loop sim --observed":
    "tickwork loop sim examples/loop/launch.yaml --runs 50 --observed examples/loop/launch-observed.csv",
  "loop solve --minimize": '"mean(pulls)"',
  "loop solve --write":
    'tickwork loop solve tuned.yaml --vary daily=1..10 --target "gems = 4" --write',
  "loop sensitivity --metric": "tickwork loop sensitivity tuned.yaml --metric gems",
  "loop sensitivity --change": "20%",
  "loop sensitivity --vary": "daily_gems=0..100",
  "loop arbitrage --currency": "gems",
  "loop exact --budget": "1000000",
  "loop test --expect": '"mean(gems) >= 0"',

  "gacha --copies": "2",
  "gacha --pulls": "20",
  "gacha --budget": "3200",
  "gacha --item": "four",
  "gacha --pity": "5",
  "gacha --losses": "1",
  "gacha odds --streak": "tickwork gacha odds examples/gacha/radiance.yaml --streak 1",
  "gacha sim --streak": "tickwork gacha sim examples/gacha/radiance.yaml --streak 1 --runs 50",
  "gacha pull --streak": "tickwork gacha pull examples/gacha/radiance.yaml --streak 1",
  "gacha --fate-points": "0",
  "gacha --since-copy": "3",
  "gacha --pulls-made": "3",
  "gacha --state": "pity.json",
  "gacha --wallet": "8000",
  "gacha --check": "tickwork gacha disclose examples/gacha/step-up.yaml --check odds.md",
  "gacha --column": "tier=rarity",
  "gacha --false-alarm": "5%",

  "story --save": "{new}.json",
  "story --node": "nowhere",
  "story --location": "nowhere",
  "story --base-url": "{model} --model writer",
  "story --model": "writer --base-url {model}",
  "story --checker-model": `checker ${WRITER}`,
  "story --api-key": `key ${WRITER}`,
  "story --timeout": `30 ${WRITER}`,
  "story --retries": `0 ${WRITER}`,
  "story --turns": "3",

  "circuit --ticks": "3",
  "circuit --resume": "tickwork circuit run examples/circuit/radio-door.yaml --resume door.json",
  "circuit --handlers": "examples/circuit/own-part/handlers.mjs",
  "circuit --catalog": "examples/circuit/radio-door.yaml",

  "combat --a": "mochi,pixel,diva",
  "combat --b": "mochi,pixel,diva",
  "combat --level": "1",
  "combat --level-a": "1",
  "combat --trust": "500000",
  "combat --soul": "50",
  "combat --top": "3",
  "combat gates --check": "tickwork combat gates gates.json --check",
  "combat guard --since": "HEAD",
  "combat --defender": "rival",
  "combat --payout": "5",
  "combat --minutes": "5",
  "combat --database": "tickwork-store",
  "combat --limit": "5",
  "combat --offset": "1",
  "combat conform --matches": "2",
  "combat --engine": "duel",
  "combat --catalog": "examples/combat/catalog.json",
  "combat play --save": "{new}.json",
  "worker --engine": "examples/combat/brawl/engine.mjs",
  "combat ladder --repair": "--rebuild",

  "posture eval": "1",
  "posture --timeout": "tickwork posture check --timeout 60 -- python3 examples/posture/port.py",
  "posture --frame-pointer": "4",
  "posture --offset": "ps=0",
  "posture --entry":
    "tickwork posture check --qvm game.pk3 --entry vm/a.qvm --helper 20 --animation-helper 503",
  "qvm info --entry": "tickwork qvm info game.pk3 --entry vm/a.qvm",
  "qvm disasm --entry": "tickwork qvm disasm game.pk3 --entry vm/a.qvm",
  "qvm run --entry": "tickwork qvm run game.pk3 --entry vm/a.qvm --budget 1000",
  "--memory": "64",
  "--budget": "100000",
  "qvm --from": "5",
  "qvm --to": "5",
};

const SMALL_GATES = {
  ...JSON.parse(readFileSync(join(ROOT, "fixtures/combat/gates.json"), "utf8")),
  report: "report.json",
  matches_per_pair: 4,
  teams: 4,
  decks: 4,
};

/** Files that the samples name, beside the examples. */
export const FILES = {
  "tuned.yaml":
    "{ run: { steps: 1 }, parameters: { daily: 1 }, pools: [gems], rules: { login: { gain: { gems: daily } } } }",
  "pity.json": { version: 1, pulls: 3 },
  "gates.json": SMALL_GATES,
};
