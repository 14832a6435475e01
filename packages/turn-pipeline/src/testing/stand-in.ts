import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A chat completions server on loopback, for one test. Each request gets the next answer, or the last. */
export async function standIn(...answers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    response.setHeader("access-control-allow-headers", "authorization, content-type");
    if (request.method === "OPTIONS") return response.end();
    const body = await json(request);
    requests.push({ url: request.url, headers: request.headers, body });
    answers[Math.min(requests.length, answers.length) - 1](response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests };
}

const event = (choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`;

/** `ending` is "whole", "early" (a clean end with no finish), "broken" (the socket dies) or "never". */
export const streams =
  (chunks, ending = "whole") =>
  (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    const text = chunks.map((content) => event({ delta: { content } })).join("");
    response.write(text, () => ending === "broken" && response.socket.end());
    if (ending === "early") response.end();
    if (ending === "whole")
      response.end(`${event({ delta: {}, finish_reason: "stop" })}data: [DONE]\n\n`);
  };

/** A stream of just these chunks. */
export const sends =
  (...chunks) =>
  (response) =>
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(`${chunks.map((it) => `data: ${JSON.stringify(it)}\n\n`).join("")}data: [DONE]\n\n`);

export const says = (content) => (response) =>
  response
    .writeHead(200, { "content-type": "application/json" })
    .end(JSON.stringify({ choices: [{ message: { content } }] }));

export const fails =
  (status, message = "No.", headers = { "retry-after": "0" }) =>
  (response) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(JSON.stringify({ error: { message } }));
