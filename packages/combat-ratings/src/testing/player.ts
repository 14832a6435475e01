import { openStore } from "../postgres/index.ts";
import { playOut } from "./matches.ts";

const store = await openStore({ database: process.argv[2] });

const JOBS = {
  submit: (caller, submissions) =>
    Promise.all(submissions.map((each) => store.submit(caller, each))),
  async attack(pairs, rounds) {
    const attackAgain = async (pair) => {
      for (let i = 0; i < rounds; i++) await playOut(store, ...pair);
    };
    await Promise.all(pairs.map(attackAgain));
  },
};

process.on("message", ({ job, args }) =>
  JOBS[job](...args).then(
    (value) => process.send({ value }),
    ({ message }) => process.send({ error: message }),
  ),
);
process.send({});
