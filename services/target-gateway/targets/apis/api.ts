import type { Advice } from "../failure.ts";
import type { EndpointDefinition, Json, RawReply } from "../target.ts";
import type { Received } from "../wire.ts";

/** What differs between the APIs of a model endpoint. */
export interface Api {
  path: string;
  /** The request's field for the conversation. */
  messagesField: string;
  /** The request's field for the reply's limit, if the API has only one. */
  tokensField?: string;
  /** The fields that ask for a stream with its usage. */
  streaming: Record<string, Json>;
  /** The fields that only this API spells this way. Undefined ones are not sent. */
  fields(definition: EndpointDefinition): Record<string, Json | undefined>;
  /** Reads a response with a status of success, streamed or not. */
  read(response: Received, advice: Advice): RawReply;
}
