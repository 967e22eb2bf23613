// Fills in an HTTP target's request templates, and sends them.
import { randomUUID } from "node:crypto";
import { messagesOf } from "../../../../libs/domain/question.ts";
import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { textOf } from "../fields.ts";
import type { HttpDefinition, Json, RequestTemplate } from "../target.ts";
import { fill, type Placeholders } from "../template.ts";
import { checkedHeaders, type Received, type Sent, Wire } from "../wire.ts";

const transcriptOf = (question: Question): string =>
  messagesOf(question)
    .map(({ role, content }) => `${role === "user" ? "User" : "Assistant"}: ${content}`)
    .join("\n\n");

const formOf = (fields: Record<string, Json>): string =>
  new URLSearchParams(
    Object.entries(fields).map(([name, value]): [string, string] => [
      name,
      textOf(value) || (value === "" ? "" : JSON.stringify(value)),
    ]),
  ).toString();

export class Requests {
  readonly wire: Wire;
  /** Whether the application keeps a conversation under an id. */
  readonly hasId: boolean;
  readonly #hasMessages: boolean;
  readonly #definition: HttpDefinition;

  constructor(definition: HttpDefinition) {
    const { url, headers, query, body, openConversation } = definition;
    const template = JSON.stringify([url, headers, query, body]);
    this.#definition = definition;
    this.wire = new Wire(url, definition);
    this.hasId = template.includes("{conversation}");
    this.#hasMessages = /"\{(messages|history)\}"/.test(template);
    // Build each request now, so that an unset variable fails here and not at the first question.
    for (const each of [definition, openConversation]) if (each) this.#build(each, {});
  }

  /** `conversation` is empty where the application has yet to give an id. */
  ask(question: Question, conversation: string, signal: AbortSignal): Promise<Received> {
    const messages = messagesOf(question).map((message) => ({ ...message }));
    const remembered = this.#hasMessages || question.turns.length === 0 || question.turns.at(-1)!.conversation;
    const text = remembered ? question.prompt : transcriptOf(question);
    const placeholders = { question: text, conversation, messages, history: messages.slice(0, -1) };
    return this.#send(this.#definition, placeholders, signal);
  }

  open(template: RequestTemplate, conversation: string, signal: AbortSignal): Promise<Received> {
    return this.#send({ method: "POST", ...template }, { conversation }, signal);
  }

  #send(template: RequestTemplate, placeholders: Placeholders, signal: AbortSignal): Promise<Received> {
    const { address, ...sent } = this.#build(template, { ...placeholders, uuid: randomUUID() });
    return this.wire.send(address, { ...sent, signal });
  }

  #build(template: RequestTemplate, placeholders: Placeholders): Omit<Sent, "signal"> & { address: string } {
    const { url, body, query = {}, method = body ? "POST" : "GET" } = template;
    const { apiKeyEnv, headers: own = {} } = this.#definition;
    const { secrets } = this.wire;
    const opening = template !== this.#definition;
    // The call that opens a conversation shares the target's headers, but has no id to send yet.
    const conversation = opening && this.#definition.conversationPath ? "" : placeholders.conversation;
    const headers = checkedHeaders({
      ...(body && { "content-type": "application/json" }),
      ...(apiKeyEnv && { authorization: `Bearer ${secrets.read(apiKeyEnv, "The key")}` }),
      ...fill(own, secrets, { conversation, uuid: placeholders.uuid ?? "" }),
    });
    const path = fill(url, secrets, placeholders, encodeURIComponent);
    const search = formOf(fill(query, secrets, placeholders));
    const write = headers["content-type"]?.includes("x-www-form-urlencoded") ? formOf : JSON.stringify;
    return {
      ...{ method, headers, address: search ? `${path}?${search}` : path },
      body: body && write(fill(body, secrets, placeholders)),
    };
  }
}
