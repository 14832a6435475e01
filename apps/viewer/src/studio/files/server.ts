import type { Creation, DiskFile, Saving, Sync } from "../protocol.ts";

interface Calls {
  sync: [Sync, [string, DiskFile][]];
  save: [Saving, { saved: boolean; files: [string, DiskFile][] }];
  create: [Creation, null];
}

export class Unreachable extends Error {}

/** Addresses are relative, so each has the page's secret in it. */
export async function request(route: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(route, options).catch(() => undefined);
  // A server that was started again has another secret.
  if (!response || response.status === 403) throw new Unreachable("The server has stopped.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function call<Route extends keyof Calls>(
  route: Route,
  body: Calls[Route][0],
): Promise<Calls[Route][1]> {
  return (await request(route, { method: "POST", body: JSON.stringify(body) })).json();
}

export const bytesFrom = (base64: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));

export const base64Of = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** With its byte order mark, if it has one. */
export const textFrom = (base64: string): string =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytesFrom(base64));

export const base64OfText = (text: string): string => base64Of(new TextEncoder().encode(text));
