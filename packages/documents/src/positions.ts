import { EVENT_ID, type Event, getScalarValue, parseEvents } from "js-yaml";
import type { Path } from "./problem.ts";

export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Where a value starts; for a member of an object, where its key does. */
interface Place {
  offset: number;
  /** Where the characters of a text value start, and those of the key. */
  text?: number;
  key?: number;
  children?: Map<string, Place>;
}

/** Finds paths and offsets in JSON or YAML text. Nothing is indexed until a problem asks. */
export class Positions {
  private readonly text: string;
  private root: Place | undefined;
  private lineStarts: number[] | undefined;

  constructor(text: string) {
    this.text = text;
  }

  /** The position of the value at `path`, or of its nearest ancestor that exists. */
  ofPath(path: Path, offset?: number, isInKey = false): Position {
    this.root ??= indexPlaces(this.text);
    let place = this.root;
    for (const key of path) {
      const child = place.children?.get(String(key));
      if (!child) return this.ofOffset(place.offset);
      place = child;
    }
    const start = isInKey ? place.key : place.text;
    return this.ofOffset(
      start === undefined || offset === undefined ? place.offset : this.advance(start, offset),
    );
  }

  /** Where the `count`th character of a value stands. YAML reads a line break and its indent as one space. */
  private advance(start: number, count: number): number {
    const lineBreak = /[ \t]*\r?\n\s*/y;
    let offset = start;
    for (let passed = 0; passed < count; passed++) {
      lineBreak.lastIndex = offset;
      offset = lineBreak.test(this.text) ? lineBreak.lastIndex : offset + 1;
    }
    return offset;
  }

  ofOffset(offset: number): Position {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), endOf)];
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lineStarts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - this.lineStarts[low] + 1 };
  }
}

function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

function indexPlaces(text: string): Place {
  const events = parseEvents(text, { maxDepth: Number.MAX_SAFE_INTEGER });
  let next = 1;
  const read = (parentOffset: number): Place => {
    const event = events[next++];
    const offset = offsetOf(event, text);
    const place: Place = { offset: offset < 0 ? parentOffset : offset };
    if (event.type === EVENT_ID.SCALAR && offset >= 0) place.text = event.valueStart;
    if (event.type !== EVENT_ID.MAPPING && event.type !== EVENT_ID.SEQUENCE) return place;
    place.children = new Map();
    while (events[next].type !== EVENT_ID.POP) {
      const first = events[next];
      const child = read(place.offset);
      if (event.type === EVENT_ID.SEQUENCE) {
        place.children.set(String(place.children.size), child);
      } else {
        const key = first.type === EVENT_ID.SCALAR ? getScalarValue(text, first) : "";
        place.children.set(key, { ...read(child.offset), offset: child.offset, key: child.text });
      }
    }
    next++;
    return place;
  };
  return read(0);
}

function offsetOf(event: Event, text: string): number {
  if (event.type === EVENT_ID.SCALAR) {
    return event.valueStart - (/["']/.test(text.charAt(event.valueStart - 1)) ? 1 : 0);
  }
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
  return "start" in event ? event.start : -1;
}
