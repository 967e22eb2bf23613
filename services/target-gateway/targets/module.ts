import { existsSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { type Application, messagesOf, questionJson } from "../../../libs/domain/question.ts";
import { invalid, messageOf, rootCause } from "../../../libs/errors.ts";
import { Finish } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { fieldsOf } from "./fields.ts";
import { retrievalOf } from "./retrieval.ts";
import { Secrets } from "./secrets.ts";
import { type ModuleDefinition, type Target, TargetError } from "./target.ts";
import { tokensOf } from "./usage.ts";

const SHAPE = "async ({ prompt, messages, question }) => string, or => { text, passages, trace, usage }";

async function load(path: string): Promise<Application> {
  if (!existsSync(path)) throw invalid(`The target module ${path} does not exist. Check the path.`);
  const loaded = (await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw invalid(`The target module ${path} does not load: ${Secrets.ofEnvironment().hideInError(messageOf(error))}`);
  })) as { default?: Application };
  if (typeof loaded.default !== "function") throw invalid(`The default export of ${path} must be ${SHAPE}.`);
  return loaded.default;
}

export async function moduleTarget({ path, application: given }: ModuleDefinition): Promise<Target> {
  const application = given ?? (await load(path));
  const name = basename(path);
  // After loading, since the module may have read a file of variables.
  const secrets = Secrets.ofEnvironment();
  return {
    async ask(question) {
      let result: unknown;
      try {
        result = await application({
          prompt: question.prompt,
          messages: messagesOf(question),
          question: questionJson(question),
        });
      } catch (error) {
        const said = [...new Set([messageOf(error), rootCause(error)])].join(": ");
        throw new TargetError("erratic", `${name} threw: ${secrets.hideInError(said)}.`);
      }
      const { text, passages, trace, usage } = fieldsOf(typeof result === "string" ? { text: result } : result);
      if (typeof text !== "string") {
        const what = result && typeof result === "object" ? "an object with no text" : typeof result;
        throw new TargetError("refused", `${name} returned ${what}. Its default export must be ${SHAPE}.`);
      }
      return {
        ...{ text: secrets.hideInReply(text), finish: Finish.COMPLETE },
        ...retrievalOf(passages ? [passages] : [], trace, secrets),
        ...tokensOf(usage),
      };
    },
  };
}
