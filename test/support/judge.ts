import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { verdictKinds } from "../../libs/domain/words.ts";
import {
  Finish,
  JudgeSettingsSchema,
  QuestionSchema,
  ReplySchema,
  type Verdict,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Judge, type Ports } from "../../services/judge/judge.ts";
import { readSettings } from "../../services/judge/settings.ts";

interface Extras {
  finish?: Finish;
  /** The first reply, for a reply to a second turn. */
  earlier?: string | undefined;
  settings?: MessageInitShape<typeof JudgeSettingsSchema>;
}

/** Every text gets the same vector, so that no model is loaded. Verdicts that rest on it are not returned. */
const embedder = async () => ({ embed: async (texts: string[]) => texts.map(() => Float32Array.of(0)) });
const judge = new Judge({ embedder } as unknown as Ports);

/** The judge's verdict as far as its rules reach, with no graph. Undefined when it is left to embeddings. */
export async function ruling(
  question: MessageInitShape<typeof QuestionSchema>,
  text: string,
  { finish = Finish.COMPLETE, earlier, settings }: Extras = {},
): Promise<Verdict | undefined> {
  const exchange = {
    question: create(QuestionSchema, question),
    reply: create(ReplySchema, { text, finish, ...(earlier && { earlier: { text: earlier } }) }),
  };
  const [started] = await judge.start([exchange], readSettings(create(JudgeSettingsSchema, settings)));
  return started!.verdict!.step === "embedding" ? undefined : started!.verdict;
}

export async function ruled(...given: Parameters<typeof ruling>): Promise<string> {
  const verdict = await ruling(...given);
  return verdict ? verdictKinds.word(verdict.kind) : "left to embeddings";
}
