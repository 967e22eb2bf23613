// Reads an application's response. An error page or an envelope is never taken for the answer.
import { Finish } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { endingOf, TOOL_CALL } from "../apis/finish.ts";
import { type Advice, answerOrThrow, brokenOff, failureOf } from "../failure.ts";
import { fieldsOf } from "../fields.ts";
import { retrievalOf } from "../retrieval.ts";
import { errorIn, type Stream } from "../stream.ts";
import { type HttpDefinition, type RawReply, TargetError } from "../target.ts";
import { mostTokens } from "../usage.ts";
import type { Received } from "../wire.ts";
import { follow, parsePath, valuesAt } from "./path.ts";
import { EndCheck, reasonIn } from "./stream-end.ts";
import { isScalar, Joiner, piecesAt } from "./stream-text.ts";
import { faultIn, shapeOf, suggestAnswerPath } from "./suggest.ts";

type Answer = Pick<RawReply, "text" | "firstTokenAt">;

export class AnswerReader {
  readonly #definition: HttpDefinition;
  readonly #advice: Advice;
  readonly #ends: EndCheck;
  readonly #joiner: Joiner;

  constructor(definition: HttpDefinition, advice: Advice) {
    this.#definition = definition;
    this.#advice = advice;
    this.#ends = new EndCheck(definition.streamEnd);
    this.#joiner = new Joiner(definition.streamText);
  }

  read(response: Received, prompt: string): RawReply {
    const { stream, json } = response;
    const { passagesPath, tracePath, usagePath = "usage" } = this.#definition;
    const advice = this.#advice;
    const streamError = stream?.events.map(errorIn).find(Boolean);
    if (response.status >= 300 || streamError) return answerOrThrow(failureOf(response, streamError), advice);

    const answer = stream ? this.#streamed(stream, prompt) : this.#whole(response);
    const reason = (stream?.events.map((event) => event.json) ?? [json]).map(reasonIn).findLast(Boolean);
    const given = /tool|function/i.test(reason ?? "") ? TOOL_CALL : endingOf(reason ?? "stop", advice);
    // An application may have reasons of its own, which say nothing against its answer.
    const ending = given.finish === Finish.FAILED && given !== TOOL_CALL ? { finish: Finish.COMPLETE } : given;
    if (!answer && ending.finish === Finish.COMPLETE) {
      const { error } = fieldsOf(json);
      if (error) return answerOrThrow(failureOf(response, error), advice);
      throw this.#unreadable(response, prompt);
    }
    return {
      ...{ ...answer, ...ending, text: advice.secrets.hideInReply(answer?.text ?? "") },
      ...retrievalOf(valuesAt(response, passagesPath), valuesAt(response, tracePath).find(Boolean), advice.secrets),
      ...mostTokens(valuesAt(response, usagePath)),
    };
  }

  #whole({ headers, json, text }: Received): Answer | undefined {
    const { answerPath } = this.#definition;
    if (json === undefined)
      return answerPath || /html|json/.test(headers.get("content-type") ?? "") ? undefined : { text };
    const found = follow(json, parsePath(answerPath ?? "").steps);
    return found.length > 0 && found.every(isScalar) ? { text: found.join("") } : undefined;
  }

  #streamed({ events, cut }: Stream, prompt: string): Answer | undefined {
    const path = parsePath(this.#definition.answerPath ?? "");
    let pieces = piecesAt(events, path);
    // A chat completion that is streamed unasked has deltas in place of its message.
    if (pieces.length === 0)
      pieces = piecesAt(events, { steps: path.steps.map((step) => (step === "message" ? "delta" : step)) });
    const texts = pieces.filter(({ text }) => text);
    const end = cut ? "broken" : this.#ends.check(events, texts.at(-1)?.event, prompt);
    if (end === "broken") throw brokenOff(this.#advice, "If its streams end in a way of their own, set stream-end");
    if (pieces.length === 0) return undefined;
    if (end === "unsure") throw new TargetError("mended", "The stream has no mark at its end.", { billed: true });
    return { text: this.#joiner.join(pieces), firstTokenAt: texts[0]?.event.at };
  }

  #unreadable(response: Received, prompt: string): TargetError {
    const { where, secrets } = this.#advice;
    const { answerPath } = this.#definition;
    const fault = faultIn(response.json);
    const better = fault ? undefined : suggestAnswerPath(response, prompt);
    const sentences = [
      `${where} sent no answer${answerPath ? ` at ${answerPath}` : ""}.`,
      fault && `It says: ${secrets.hideInError(fault)}.`,
      `Its response is ${secrets.hideInError(shapeOf(response), 600)}.`,
      better && better !== answerPath
        ? `Set answer-path: ${secrets.hideInError(better)}`
        : "Check the url and the body, and set answer-path to the field that holds the answer.",
    ];
    return new TargetError("refused", sentences.filter(Boolean).join(" "));
  }
}
