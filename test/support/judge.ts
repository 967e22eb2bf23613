import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { verdictKinds } from "../../libs/domain/words.ts";
import {
  Finish,
  JudgeSettingsSchema,
  QuestionSchema,
  ReplySchema,
  type Verdict,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Cascade } from "../../services/judge/cascade.ts";
import { readReply } from "../../services/judge/reading/reply.ts";
import { readSettings } from "../../services/judge/settings.ts";

interface Extras {
  finish?: Finish;
  settings?: MessageInitShape<typeof JudgeSettingsSchema>;
}

/** The cascade's verdict as far as its rules reach, with no graph. Undefined when it is left to embeddings. */
export function ruling(
  question: MessageInitShape<typeof QuestionSchema>,
  text: string,
  { finish = Finish.COMPLETE, settings }: Extras = {},
): Verdict | undefined {
  const read = readReply(create(QuestionSchema, question), create(ReplySchema, { text, finish }));
  const result =
    "question" in read ? new Cascade(read, readSettings(create(JudgeSettingsSchema, settings))).decide() : read;
  return "pairs" in result ? undefined : result;
}

export function ruled(...given: Parameters<typeof ruling>): string {
  const verdict = ruling(...given);
  return verdict ? verdictKinds.word(verdict.kind) : "left to embeddings";
}
