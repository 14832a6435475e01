// A share link carries a whole graph file after `#g1=`: deflated with zlib, then in base64url.
import { ProblemError } from "@tickwork/documents";
import { strFromU8, unzlibSync } from "fflate";

const MARK = "#g1=";

/** Loop Studio's own limits. */
const ENCODED_MAX = 8 * 1024;
const DECODED_MAX = 1024 * 1024;

export function isShareLink(text: string): boolean {
  return /^\s*(https?:\/\/[^\s#]*)?#g1=\S*\s*$/.test(text);
}

/** The text of the graph file in a link. Nothing is fetched. */
export function readShareLink(link: string): string {
  const refusal = (why: string): ProblemError =>
    new ProblemError({ code: "bad-link", message: `This Loop Studio link ${why}.` });
  if (!isShareLink(link)) throw refusal(`has no "${MARK}"`);
  const encoded = link.slice(link.indexOf(MARK) + MARK.length).trim();
  if (encoded.length > ENCODED_MAX) throw refusal("is longer than the limit of 8 KiB");
  let bytes: Uint8Array;
  try {
    const binary = atob(encoded.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
    bytes = unzlibSync(packed);
    // fflate skips zlib's checksum, and one wrong letter in a link can unpack to another number.
    if (adler32(bytes) !== new DataView(packed.buffer).getUint32(packed.length - 4))
      throw new Error();
  } catch {
    throw refusal("is damaged or cut short. Copy it again, whole");
  }
  if (bytes.length > DECODED_MAX) throw refusal("unpacks to more than the limit of 1 MiB");
  return strFromU8(bytes);
}

function adler32(bytes: Uint8Array): number {
  let [low, high] = [1, 0];
  for (const byte of bytes) {
    low = (low + byte) % 65_521;
    high = (high + low) % 65_521;
  }
  return high * 65_536 + low;
}
