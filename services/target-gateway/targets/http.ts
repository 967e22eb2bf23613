// A chatbot or RAG application, reached by a request template and the path to its answer.
import { randomUUID } from "node:crypto";
import { Finish, type Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Advice, answerOrThrow, cutOff, failureOf } from "./failure.ts";
import { textOf } from "./fields.ts";
import { AnswerReader } from "./http/answer.ts";
import { valuesAt } from "./http/path.ts";
import { Requests } from "./http/request.ts";
import { shapeOf } from "./http/suggest.ts";
import { CHECK_CREDENTIALS, NAME_A_KEY } from "./key.ts";
import { type Call, type HttpDefinition, type RawReply, type Target, TargetError } from "./target.ts";
import type { Received } from "./wire.ts";

const MAX_ID_CHARS = 4096;

export function httpTarget(definition: HttpDefinition): Target {
  const { url, apiKeyEnv, openConversation, conversationPath } = definition;
  const requests = new Requests(definition);
  const { secrets } = requests.wire;
  const keyAdvice = apiKeyEnv
    ? `Check the key in ${apiKeyEnv}.`
    : `Check the key in the target's headers, if it has one. ${NAME_A_KEY}`;
  const advice: Advice = {
    ...{ where: url, secrets },
    key: definition.credentials ? CHECK_CREDENTIALS : keyAdvice,
    path: "Check the url and the method.",
    request: "Check the target's body.",
  };
  const reader = new AnswerReader(definition, advice);

  /** The conversation's id in a response, or else `known`. */
  function idIn(response: Received, where: string, known = ""): string {
    const id =
      valuesAt(response, conversationPath)
        .map((value) => textOf(value))
        .findLast(Boolean) ?? known;
    if (id && id.length <= MAX_ID_CHARS) return secrets.hideInReply(id).toWellFormed();
    const shape = secrets.hideInError(shapeOf(response), 600);
    const problem = `${where} sent no id of up to ${MAX_ID_CHARS} characters at ${conversationPath}.`;
    throw new TargetError("refused", `${problem} Its response is ${shape}. Check conversation-path.`);
  }

  /** The id of a fresh conversation. Empty if the application gives it with its first reply. */
  async function begin(signal: AbortSignal): Promise<string> {
    if (!openConversation) return requests.hasId && !conversationPath ? randomUUID() : "";
    const ours = randomUUID();
    const response = await requests.open(openConversation, ours, signal);
    const where = openConversation.url;
    if (response.status >= 300)
      answerOrThrow(failureOf(response), { ...advice, where, request: "Check open-conversation." });
    return conversationPath ? idIn(response, where) : ours;
  }

  async function ask(question: Question, { signal, onHeaders }: Call): Promise<RawReply> {
    const sentId = question.turns.at(-1)?.conversation || (await begin(signal));
    const response = await requests.ask(question, sentId, signal);
    onHeaders(response.headers);
    const reply = reader.read(response, question.prompt);
    const givesId = conversationPath && !openConversation && reply.finish === Finish.COMPLETE;
    return { ...reply, conversation: givesId ? idIn(response, url, sentId) : sentId };
  }
  return { ask: (question, call) => ask(question, call).catch(cutOff), close: () => requests.wire.close() };
}
