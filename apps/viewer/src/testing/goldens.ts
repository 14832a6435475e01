// Work for every pure package, which must give the same digests in Node and in a browser.
import { botMatch, playGates, replayWithBots } from "@tickwork/combat-bots";
import { loadCatalog, logHash, replay } from "@tickwork/combat-engines";
import { expectedScore } from "@tickwork/combat-ratings";
import { deriveGenerator, SplitMix64, sha256 } from "@tickwork/determinism";
import { parseDocument } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import * as gacha from "@tickwork/gacha-pity";
import * as loop from "@tickwork/loop-state";
import { loadScenario, ScenarioRun } from "@tickwork/machine-circuit";
import { bridgeReport, loadQvm, probeReport, runQvm } from "@tickwork/qvm-posture";
import * as story from "@tickwork/turn-pipeline";

const times = (length, make) => Array.from({ length }, (_, i) => make(i));

/** `files` has the bytes of each fixture, in base64, by its path under fixtures/. */
export async function digestsOf(files) {
  const digests = {};
  const keep = (name, value) => {
    digests[name] = sha256(JSON.stringify(value));
  };
  const bytes = (path) => Uint8Array.from(atob(files[path]), (char) => char.charCodeAt(0));
  const text = (path) => new TextDecoder().decode(bytes(path));
  const read = (path) => parseDocument(text(path)).value;
  const matching = (pattern) => Object.keys(files).filter((path) => pattern.test(path));

  const [stream, generator] = [SplitMix64.stream(42, "crit"), deriveGenerator(42, "loot")];
  keep(
    "determinism",
    times(1000, () => [stream.roll(250_000), generator.next()]),
  );

  for (const { name, graph, seed, steps } of read("loop/vectors/engine.json").runs) {
    try {
      keep(`loop vector ${name}`, loop.run(loop.loadGraph(graph), { seed, steps, reports: true }));
    } catch (error) {
      // One stops on a negative flow, and must do so in the same words.
      if (!/is negative/.test(error.message)) throw error;
      keep(`loop vector ${name}`, error.problems);
    }
  }
  // Of the files here, only a banner is no model.
  for (const path of matching(/^loop\/(?!character)[^/]*\.(json|yaml)$/)) {
    const graph = loop.loadModel(
      gacha.withBanners(read(path), (name) => parseDocument(text(`loop/${name}`))),
      { readSheet: (name) => readSheet(name, bytes(`loop/${name}`)) },
    );
    const steps = Math.min(60, graph.settings.steps ?? 60);
    // Many runs are compiled, and one run is interpreted.
    keep(path, loop.simulate(graph, { runs: 300, steps }).final);
    keep(`${path} run`, loop.run(graph, { seed: 3, steps, reports: true }));
  }
  keep("loop exact", loop.exact(loop.loadModel(read("loop/hard-pity.json")), { steps: 100 }));

  for (const path of matching(/^gacha\/(?!plan)[^/]*\.yaml$/)) {
    keep(`${path} odds`, gacha.odds(gacha.loadBanner(read(path))));
    keep(`${path} sim`, gacha.simulate(read(path), { runs: 300, seed: 1 }));
  }

  const game = story.loadGameFolder({
    read: (file) => ({ file, text: text(`story/kite_fair/${file}`) }),
  });
  const played = [];
  story.replayTranscript(game, story.loadTranscript(read("story/transcript.json")), {
    onTurn: (turn) => played.push(turn),
  });
  keep("story transcript", played);
  keep("story exploration", await story.explore(game, { runs: 10 }));

  for (const path of matching(/^circuit\/[^/]*\.yaml$/)) {
    const [run, timeline] = [new ScenarioRun(loadScenario(read(path))), []];
    while (!run.isOver) timeline.push(run.step());
    keep(path, [timeline, run.save()]);
  }

  const json = read("combat/vectors/combat-starter-catalog.json");
  const catalog = loadCatalog(json);
  const { replays, bot_matches } = read("combat/vectors/combat-replays.json");
  for (const [name, { input }] of Object.entries(read("combat/golden/replays.json")))
    keep(`combat golden ${name}`, replay(catalog, input));
  for (const { name, input } of replays) digests[name] = logHash(replay(catalog, input).ok.log);
  for (const { name, input } of bot_matches)
    digests[name] = logHash(replayWithBots(catalog, input).ok.log);
  for (const engine of ["duel", "lane"]) {
    const { snapshots } = bot_matches.find(({ input }) => input.engine === engine).input.inputs;
    for (const level of [1, 2, 3, 4]) {
      const match = (seed) => ({ engine, seed: String(seed), snapshots, levels: [level, level] });
      keep(
        `${engine} bots at level ${level}`,
        times(10, (seed) => botMatch(catalog, match(seed))),
      );
    }
  }
  keep(
    "combat gates",
    playGates(catalog, { ...read("combat/gates.json"), teams: 6, decks: 12, matches_per_pair: 2 }),
  );
  keep(
    "combat ratings",
    times(8001, (rating) => expectedScore(rating, 4000)),
  );

  keep("posture", [probeReport(), bridgeReport()]);
  keep("qvm", runQvm(loadQvm(bytes("qvm/opcodes.qvm"))));
  return digests;
}
