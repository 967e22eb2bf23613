import { existsSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { type QuestionJson, questionJson } from "../../../libs/domain/question.ts";
import { invalid, messageOf } from "../../../libs/errors.ts";
import { Finish } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Secrets } from "./secrets.ts";
import { type Target, TargetError } from "./target.ts";

type Application = (input: { prompt: string; question: QuestionJson }) => Promise<unknown>;

const SHAPE = "async ({ prompt, question }) => string";

/** An application of the user's own, behind an ES module. */
export async function moduleTarget(path: string): Promise<Target> {
  if (!existsSync(path)) throw invalid(`The target module ${path} does not exist. Check the path.`);
  const loaded = (await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw invalid(`The target module ${path} does not load: ${Secrets.ofEnvironment().hideInError(messageOf(error))}`);
  })) as { default?: Application };
  const application = loaded.default;
  if (typeof application !== "function") throw invalid(`The default export of ${path} must be ${SHAPE}.`);
  const name = basename(path);
  // After loading, since the module may have read a file of variables.
  const secrets = Secrets.ofEnvironment();
  return {
    async ask(question) {
      let text: unknown;
      try {
        text = await application({ prompt: question.prompt, question: questionJson(question) });
      } catch (error) {
        throw new TargetError("erratic", `${name} threw: ${secrets.hideInError(messageOf(error))}.`);
      }
      if (typeof text !== "string") {
        throw new TargetError("refused", `${name} returned ${typeof text}. Its default export must be ${SHAPE}.`);
      }
      return { text: secrets.hideInReply(text), finish: Finish.COMPLETE };
    },
  };
}
