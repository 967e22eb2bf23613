// The words for the values of protobuf enums, as flags, files and reports spell them.
import type { DescEnum } from "@bufbuild/protobuf";
import { KINDS } from "../kinds/index.ts";
import { type ExportFormat, ExportFormatSchema } from "../proto/halluhunter/audit/v1/audit_pb.ts";
import { type HuntState, HuntStateSchema } from "../proto/halluhunter/common/v1/event_pb.ts";
import {
  type Ask,
  AskSchema,
  type Authority,
  AuthoritySchema,
  type QuestionType,
  type Ruling,
  RulingSchema,
  type Stance,
  StanceSchema,
  type VerdictKind,
  VerdictKindSchema,
} from "../proto/halluhunter/common/v1/record_pb.ts";
import { type ReviewMark, ReviewMarkSchema } from "../proto/halluhunter/common/v1/review_pb.ts";
import {
  type Distractors,
  DistractorsSchema,
  type Fairness,
  FairnessSchema,
} from "../proto/halluhunter/common/v1/settings_pb.ts";
import { type Role, RoleSchema } from "../proto/halluhunter/evaluator/v1/access_pb.ts";

export interface Words<E extends number> {
  /** Every value but the unspecified one. */
  readonly values: E[];
  word(value: E): string;
  parse(word: string): E | undefined;
}

export const wordsOf = <E extends number>({ values }: DescEnum): Words<E> =>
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
export const asks: Words<Ask> = wordsOf(AskSchema);
export const verdictKinds: Words<VerdictKind> = wordsOf(VerdictKindSchema);
export const authorities: Words<Authority> = wordsOf(AuthoritySchema);
export const stances: Words<Stance> = wordsOf(StanceSchema);
export const rulings: Words<Ruling> = wordsOf(RulingSchema);
export const reviewMarks: Words<ReviewMark> = wordsOf(ReviewMarkSchema);
export const exportFormats: Words<ExportFormat> = wordsOf(ExportFormatSchema);
export const huntStates: Words<HuntState> = wordsOf(HuntStateSchema);
export const fairnesses: Words<Fairness> = wordsOf(FairnessSchema);
export const distractorKinds: Words<Distractors> = wordsOf(DistractorsSchema);
export const roles: Words<Role> = wordsOf(RoleSchema);
