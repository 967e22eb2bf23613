// The words for the values of protobuf enums, as flags, files and reports spell them.
import type { GenEnum } from "@bufbuild/protobuf/codegenv2";
import { KINDS } from "../kinds/index.ts";
import { ExportFormatSchema } from "../proto/halluhunter/audit/v1/audit_pb.ts";
import { HuntStateSchema } from "../proto/halluhunter/common/v1/event_pb.ts";
import {
  AskSchema,
  AuthoritySchema,
  type QuestionType,
  RulingSchema,
  StanceSchema,
  UptakeSchema,
  VerdictKindSchema,
} from "../proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMarkSchema } from "../proto/halluhunter/common/v1/review_pb.ts";
import { DistractorsSchema, FairnessSchema } from "../proto/halluhunter/common/v1/settings_pb.ts";
import { RoleSchema } from "../proto/halluhunter/evaluator/v1/access_pb.ts";

export interface Words<E extends number> {
  /** Every value but the unspecified one. */
  readonly values: E[];
  word(value: E): string;
  parse(word: string): E | undefined;
}

export const wordsOf = <E extends number>({ values }: GenEnum<E>): Words<E> =>
  wordsFor(
    new Map(values.slice(1).map((value) => [value.number as E, value.localName.toLowerCase().replaceAll("_", "-")])),
  );

function wordsFor<E extends number>(words: Map<E, string>): Words<E> {
  const values = [...words.keys()];
  const bare = (word: string): string => word.toLowerCase().replace(/[\s/_-]/g, "");
  return {
    values,
    word: (value) => words.get(value) ?? "",
    parse: (word) => values.find((value) => bare(words.get(value)!) === bare(word)),
  };
}

export const questionTypes: Words<QuestionType> = wordsFor(new Map(KINDS.map(({ type, name }) => [type, name])));
export const asks = wordsOf(AskSchema);
export const verdictKinds = wordsOf(VerdictKindSchema);
export const authorities = wordsOf(AuthoritySchema);
export const stances = wordsOf(StanceSchema);
export const uptakes = wordsOf(UptakeSchema);
export const rulings = wordsOf(RulingSchema);
export const reviewMarks = wordsOf(ReviewMarkSchema);
export const exportFormats = wordsOf(ExportFormatSchema);
export const huntStates = wordsOf(HuntStateSchema);
export const fairnesses = wordsOf(FairnessSchema);
export const distractorKinds = wordsOf(DistractorsSchema);
export const roles = wordsOf(RoleSchema);
