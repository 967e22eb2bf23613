import { lazy } from "../../../libs/async.ts";
import { messagesOf } from "../../../libs/domain/question.ts";
import { messageOf } from "../../../libs/errors.ts";
import { isOpenEnded } from "../../../libs/kinds/index.ts";
import { Finish, type QuestionType } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type ChatModel, DEFAULT_LOCAL_MODEL, loadChatModel } from "./local/chat-model.ts";
import { type Target, type TargetDefinition, TargetError } from "./target.ts";

/** Replies are kept short: every token costs time, and small models add explanations even when told not to. */
const tokensFor = (type: QuestionType): number => (isOpenEnded({ type }) ? 32 : 16);

/** A small chat model in this process. */
export function localTarget(
  { model = DEFAULT_LOCAL_MODEL, maxTokens }: TargetDefinition & { kind: "local" },
  onProgress: (message: string) => void,
): Target {
  let loaded: ChatModel | undefined;
  const load = lazy(async () => {
    loaded = await loadChatModel(model, { onProgress }).catch((error: unknown) => {
      const mend = "Name an endpoint with --base-url and --model, or a folder that holds a model with --local-model.";
      throw new TargetError("barred", `${messageOf(error)} ${mend}`);
    });
    return loaded;
  });
  return {
    async prepare() {
      await load();
    },
    async ask(question) {
      const options = { maxTokens: maxTokens ?? tokensFor(question.type), history: messagesOf(question).slice(0, -1) };
      const { truncated, ...answer } = await (await load()).chat(question.prompt, options);
      return { ...answer, model, finish: truncated ? Finish.TRUNCATED : Finish.COMPLETE };
    },
    close: async () => loaded?.close(),
  };
}
