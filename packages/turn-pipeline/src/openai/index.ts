import type { Checker, Writer } from "../models/models.ts";
import { Endpoint, type EndpointOptions } from "./endpoint.ts";
import { checkerCall, writerCall } from "./prompts.ts";
import { replySchema } from "./reply-schema.ts";

export interface OpenAiOptions extends EndpointOptions {
  readonly writerModel: string;
  /** Default: the Writer's. */
  readonly checkerModel?: string;
}

/** A Writer and a Checker on an OpenAI-compatible endpoint. Nothing is sent until a turn asks. */
export function openAiModels(options: OpenAiOptions): { writer: Writer; checker: Checker } {
  const { writerModel, checkerModel = writerModel } = options;
  const endpoint = new Endpoint(options);
  return {
    writer: {
      write: (request, { signal }) =>
        endpoint.prose({ ...writerCall(request), model: writerModel }, signal),
    },
    checker: {
      check: (request, { signal }) =>
        endpoint.json(
          { ...checkerCall(request), model: checkerModel },
          replySchema(request),
          signal,
        ),
    },
  };
}
