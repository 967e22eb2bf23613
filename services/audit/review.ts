// Appends a person's review of one record to the hunt's trail.
import { create, equals, fromBinary } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { asksAgain } from "../../libs/domain/question.ts";
import { MAX_ROUNDS, MAX_SLOTS, positionOf } from "../../libs/domain/record.ts";
import { reviewMarks } from "../../libs/domain/words.ts";
import { failedPrecondition, invalid, notFound, quote } from "../../libs/errors.ts";
import { takesOtherAnswers } from "../../libs/kinds/index.ts";
import {
  type Correction,
  CorrectionSchema,
  type ReviewRecordRequest,
} from "../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { ReviewedSchema } from "../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import type { Question, Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Review, ReviewMark, ReviewSchema } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { replyDigest } from "../../libs/review/corrections.ts";
import { checkName, inRange, oneOf } from "../../libs/rpc/validate.ts";
import { graphOf, refuseDeleted } from "./store/hunts.ts";
import { recordsAt } from "./store/pages.ts";
import { nextReviewNumber, reviewRow, standingReview, storeReview } from "./store/reviews.ts";
import type { AuditTables } from "./store/schema.ts";
import { type OpenTrail, withTrail } from "./store/trail.ts";

const MAX_NOTE_CHARS = 2000;
const MAX_ANSWER_CHARS = 200;

const { REAL_ERROR, WRONG_VERDICT, WRONG_FACT, WITHDRAWN } = ReviewMark;

const fitsAsAnswer = (text: string): boolean => text.length <= MAX_ANSWER_CHARS && !/\p{Cc}/u.test(text);

/** Validates the request against the record, and returns the answer that later hunts should accept. */
function acceptedAnswer({ mark, answer, fact }: ReviewRecordRequest, { question, reply }: Record): string {
  const text = reply!.text.trim();
  if (!text && (mark === REAL_ERROR || mark === WRONG_VERDICT)) {
    throw invalid(
      "This record has no reply, so it is neither right nor wrong. Only its question or fact can be marked.",
    );
  }
  if (mark === WRONG_FACT && question!.premise?.invented)
    throw invalid(
      "This question is about an invented thing, and has no fact. If the thing exists, mark it bad-question.",
    );
  inRange("fact", fact || 1, 1, question!.facts.length);
  if (mark === WRONG_VERDICT && takesOtherAnswers(question!)) return answer.trim() || (fitsAsAnswer(text) ? text : "");
  if (answer) throw invalid("answer goes only with the mark wrong-verdict, on a WH question.");
  return "";
}

function checkRequest({ huntId, round, slot, mark, note, answer, fact }: ReviewRecordRequest): void {
  checkName("The hunt's id", huntId);
  inRange("round", round, 0, MAX_ROUNDS - 1);
  inRange("slot", slot, 0, MAX_SLOTS - 1);
  oneOf("mark", reviewMarks.word(mark), reviewMarks.values.map(reviewMarks.word));
  inRange("The length of note", note.length, 0, MAX_NOTE_CHARS);
  if (!fitsAsAnswer(answer.trim())) throw invalid(`answer must be one line of at most ${MAX_ANSWER_CHARS} characters.`);
  if (fact && mark !== WRONG_FACT) throw invalid("fact goes only with the mark wrong-fact.");
}

async function reviewedRecord({ db, hunt }: OpenTrail, request: ReviewRecordRequest): Promise<Record> {
  refuseDeleted(hunt);
  const [record] = await recordsAt(db, hunt, [positionOf(request)]);
  const place = `${request.round}/${request.slot}`;
  if (!record) throw notFound(`Hunt ${quote(hunt.hunt_id)} has no record ${place}.`);
  if (asksAgain(record.question!)) throw invalid(`Record ${place} asks an earlier question again. Review that one.`);
  return record;
}

function checkReplaces({ round, slot, replaces }: ReviewRecordRequest, standing: Review | undefined): void {
  if (!replaces || equals(ReviewSchema, replaces, standing ?? create(ReviewSchema))) return;
  const now = standing
    ? `it is now marked ${reviewMarks.word(standing.mark)}${standing.reviewer && ` by ${quote(standing.reviewer)}`}`
    : "it now has none";
  throw failedPrecondition(
    `The review of record ${round}/${slot} has changed since you read it: ${now}. Read it again before you replace it.`,
  );
}

async function append(
  trail: OpenTrail,
  request: ReviewRecordRequest,
  question: Question,
  review: Review,
  reply: Partial<Pick<Correction, "replyDigest" | "namesOtherEntity">> = {},
): Promise<void> {
  const { huntId, round, slot } = request;
  const { id, type, ask, facts, literal } = question;
  const graph = graphOf(trail.hunt);
  const reviewed = create(ReviewedSchema, {
    graph,
    number: await nextReviewNumber(trail.db, graph),
    correction: { huntId, round, slot, question: { id, type, ask, facts, literal }, review, ...reply },
  });
  await trail.append([{ case: "reviewed", value: reviewed }], review.reviewer, review.time);
  await storeReview(trail.db, reviewRow(reviewed));
}

export async function reviewRecord(
  tables: AuditTables,
  request: ReviewRecordRequest,
  reviewer = "",
): Promise<{ review: Review; head: string; replaced: Review | undefined }> {
  checkRequest(request);
  const { huntId, mark, note, fact } = request;
  return withTrail(tables, huntId, async (trail) => {
    const row = await standingReview(trail.db, huntId, positionOf(request));
    const standing = row && fromBinary(CorrectionSchema, row.correction);
    checkReplaces(request, standing?.review);
    const review = create(ReviewSchema, { mark, note, fact, reviewer, time: timestampNow() });
    if (standing && mark === WITHDRAWN) {
      // A correction is kept after its record is deleted, so withdrawing it must not need the record.
      await append(trail, request, standing.question!, review);
      return { review, head: trail.hunt.head, replaced: standing.review };
    }
    const record = await reviewedRecord(trail, request);
    review.answer = acceptedAnswer(request, record);
    const repeated = standing && equals(ReviewSchema, standing.review!, { ...review, time: standing.review!.time });
    if (repeated) return { review: standing.review!, head: trail.hunt.head, replaced: undefined };
    const namesOtherEntity = record.verdict!.step === "graph";
    const reply = mark === WRONG_VERDICT ? { replyDigest: replyDigest(record), namesOtherEntity } : {};
    if (mark !== WITHDRAWN) await append(trail, request, record.question!, review, reply);
    return { review, head: trail.hunt.head, replaced: standing?.review };
  });
}
