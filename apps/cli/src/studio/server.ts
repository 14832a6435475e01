// Studio's server: on loopback only, behind a secret, and deaf to other sites.
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { type DecimalMark, DOCUMENT_LIMITS, validate } from "@tickwork/documents";
import { fillPage } from "@tickwork/viewer/fill";
import type { StudioData } from "@tickwork/viewer/studio";
import * as z from "zod";
import { DIST } from "../locations.ts";
import { isProblemError } from "../shell/errors.ts";
import type { Folder } from "./folder.ts";
import { create, templates } from "./templates.ts";

interface Reply {
  readonly status: number;
  readonly body: string | Uint8Array;
  readonly headers?: Record<string, string>;
}

const HEADERS = {
  "content-type": "text/plain; charset=utf-8",
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** Room for a model and a sheet of the greatest size, in base64. */
const BODY_MAX = 4 * DOCUMENT_LIMITS.size;

const SYNC = z.object({
  known: z.array(z.tuple([z.string(), z.string().nullable()])),
  text: z.string().optional(),
});
const SAVING = z.object({
  text: z.string(),
  files: z.array(z.object({ name: z.string(), version: z.string(), base64: z.base64() })),
});
const CREATION = z.object({
  name: z.string().regex(/^[^.\p{Cc}][^\p{Cc}]*$/u),
  template: z.string().optional(),
});

const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();
const isSame = (a: string, b: string): boolean => timingSafeEqual(digestOf(a), digestOf(b));
const newSecret = (): string => randomBytes(18).toString("base64url");
const ok = (type: string, body: Reply["body"]): Reply => ({
  status: 200,
  body,
  headers: { "content-type": type },
});

function get(folder: Folder, route: string, decimalMark?: DecimalMark): Reply | undefined {
  const installed = (name: string): Buffer =>
    readFileSync(createRequire(import.meta.url).resolve(name));
  if (route === "highs.js") return ok("text/javascript", installed("highs"));
  if (route === "highs.wasm") return ok("application/wasm", installed("highs/runtime"));
  if (route === "economy")
    return { status: 200, body: readFileSync(new URL("pages/economy.html", DIST)) };
  if (route !== "") return undefined;
  const data: StudioData = {
    folder: digestOf(folder.path).toString("hex"),
    file: folder.model,
    decimalMark,
    templates: folder.model === undefined ? templates() : [],
  };
  const page = fillPage(readFileSync(new URL("studio.html", DIST), "utf8"), data);
  return ok("text/html; charset=utf-8", page.join(""));
}

async function post(
  folder: Folder,
  route: string,
  request: IncomingMessage,
): Promise<Reply | undefined> {
  if (!(Number(request.headers["content-length"]) <= BODY_MAX))
    return { status: 413, body: `A request is limited to ${BODY_MAX >> 20} MiB.` };
  const json: unknown = JSON.parse(Buffer.concat(await request.toArray()).toString());
  const reply = (value: unknown): Reply => ok("application/json", JSON.stringify(value ?? null));
  if (route === "sync") return reply(folder.sync(validate(SYNC, json)));
  if (route === "save") return reply(folder.save(validate(SAVING, json)));
  return route === "create" ? reply(create(folder, validate(CREATION, json))) : undefined;
}

function failure(error: unknown): Reply {
  if (isProblemError(error)) return { status: 400, body: error.problems[0].message };
  return { status: error instanceof SyntaxError ? 400 : 500, body: (error as Error).message };
}

async function listen(server: Server, [port, ...others]: readonly number[]): Promise<number> {
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    if (others.length > 0) return listen(server, others);
    const isTaken = (cause as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw new Error(
      `Port ${port} ${isTaken ? "is in use" : "cannot be opened"}. Choose another with --port.`,
      { cause },
    );
  }
}

/** `invite` gives an address that works once, since other users can read a program's arguments. */
export async function serve(
  folder: Folder,
  ports: readonly number[],
  decimalMark?: DecimalMark,
): Promise<{ address: string; invite(): string }> {
  const secret = newSecret();
  let ticket: string | undefined;
  const answer = async (request: IncomingMessage): Promise<Reply> => {
    const { host = "", origin = `http://${host}` } = request.headers;
    const [, key = "", route] = /^\/([^/?]*)(?:\/([^?]*))?/.exec(request.url ?? "") ?? [];
    const refusal = { status: 403, body: "Open the address that `tickwork studio` printed." };
    if (!hosts.includes(host) || origin !== `http://${host}`) return refusal;
    const isInvited = ticket !== undefined && isSame(key, ticket);
    if (isInvited) ticket = undefined;
    else if (!isSame(key, secret)) return refusal;
    if (isInvited || route === undefined)
      return { status: 303, body: "", headers: { location: `/${secret}/` } };
    const found =
      request.method === "GET"
        ? get(folder, route, decimalMark)
        : request.method === "POST" && (await post(folder, route, request));
    return found || { status: 404, body: "There is nothing here." };
  };
  const server = createServer(async (request, response) => {
    const { status, body, headers } = await answer(request).catch(failure);
    response.writeHead(status, { ...HEADERS, ...headers }).end(body);
  });
  const port = await listen(server, ports);
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  return {
    address: `http://${hosts[0]}/${secret}/`,
    invite: () => {
      ticket = newSecret();
      return `http://${hosts[0]}/${ticket}`;
    },
  };
}
