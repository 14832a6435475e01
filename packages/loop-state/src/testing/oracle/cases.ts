import type { Actor } from "../../graph/plan.ts";
import { type Ask, type Question, type Schedule, schedule } from "./schedule.ts";

export interface Fork {
  readonly question: Question;
  readonly answers: Map<number, Fork | Schedule>;
}

/** Bounds the memory of one tree: its schedules times its routers. */
const WEIGHT_MAX = 100_000;

/** The schedules of some routers, as a decision tree that grows with each new case met. */
export class Cases {
  readonly routers: readonly Actor[];
  root: Fork | Schedule | undefined;
  /** In the order met. */
  readonly known: Schedule[] = [];

  constructor(routers: readonly Actor[]) {
    this.routers = routers;
  }

  find(ask: Ask): Schedule {
    let at = this.root;
    while (at && "question" in at) at = at.answers.get(ask(at.question));
    return at ?? this.learn(ask);
  }

  /** Schedules afresh, asking each question once, and keeps the case. */
  learn(ask: Ask): Schedule {
    if (this.known.length * this.routers.length > WEIGHT_MAX) return schedule(this.routers, ask);
    let at = this.root as Fork | undefined;
    let attach = (node: Fork | Schedule): void => {
      this.root = node;
    };
    const learned = schedule(this.routers, (question) => {
      const answer = ask(question);
      const fork = at ?? { question, answers: new Map() };
      attach(fork);
      attach = (node) => fork.answers.set(answer, node);
      at = fork.answers.get(answer) as Fork | undefined;
      return answer;
    });
    attach(learned);
    this.known.push(learned);
    return learned;
  }
}
