// What Studio asks of the engine. All of it runs in workers.
import { ask } from "../economy/ask.ts";
import { arrange } from "../economy/picture.ts";
import type { Question, Subject } from "../economy/questions.ts";
import { play } from "./answers/play.ts";
import { read } from "./read.ts";

async function askAll({
  subject,
  questions,
}: {
  subject: Subject;
  questions: readonly Question[];
}) {
  const answers = [];
  for (const asked of questions)
    answers.push((await ask({ subject, asked, isAwaited: true })).answered);
  return answers;
}

export const STUDIO_WORK = { read, ask, askAll, arrange, play };
