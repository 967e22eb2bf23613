// Reviewers' corrections to a graph's questions. They are applied to questions, and never change the graph.

import { createHash } from "node:crypto";
import { getOrAdd } from "../collections.ts";
import { chainKey } from "../domain/question.ts";
import { isOpenEnded } from "../kinds/index.ts";
import type { Correction, ReviewService } from "../proto/halluhunter/audit/v1/review_pb.ts";
import { Ask, type Question, type Record } from "../proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../proto/halluhunter/common/v1/review_pb.ts";
import { pages } from "../rpc/pages.ts";
import type { CallOptions, Client } from "../rpc/route.ts";

export type Rejection = "review found the fact wrong" | "review rejected the question";

/** Identifies a question regardless of its wording, wrong answers and order of options. */
const questionKey = ({ type, ask, facts }: Question): string => `${type}\t${ask}\t${chainKey(facts)}`;

/** The scope of an accepted answer: every question for an entity, but only this one for a date or a number. */
function answerKey(question: Question): string {
  const [first, last] = [question.facts[0]!, question.facts.at(-1)!];
  const [id, label] =
    question.ask === Ask.SUBJECT ? [first.subject, first.subjectLabel] : [last.object, last.objectLabel];
  return question.literal || !/\p{L}/u.test(label) ? questionKey(question) : id;
}

export const replyDigest = ({ reply }: Record): string => createHash("sha256").update(reply!.text.trim()).digest("hex");

const placeKey = ({ huntId, round, slot }: Record | Correction): string => `${huntId}/${round}/${slot}`;

export class Corrections {
  readonly #wrongFacts = new Set<string>();
  readonly #badQuestions = new Set<string>();
  readonly #aliases = new Map<string, Set<string>>();
  /** By question: the digests of the replies that were marked right, or their records' places if there is no digest. */
  readonly #rightReplies = new Map<string, Set<string>>();

  #isEmpty = true;

  add(correction: Correction): void {
    this.#isEmpty = false;
    const { question, review } = correction;
    const { mark, fact, answer } = review!;
    if (mark === ReviewMark.WRONG_FACT) {
      const { facts } = question!;
      for (const each of fact ? [facts[fact - 1]!] : facts) this.#wrongFacts.add(chainKey([each]));
    } else if (mark === ReviewMark.WRONG_VERDICT && isOpenEnded(question!)) {
      const reply = correction.replyDigest || placeKey(correction);
      getOrAdd(this.#rightReplies, questionKey(question!), () => new Set()).add(reply);
      // Another true answer is not an alias of the first, so it is accepted for this question only.
      const scope = correction.namesOtherEntity ? questionKey : answerKey;
      if (answer) getOrAdd(this.#aliases, scope(question!), () => new Set()).add(answer);
    } else if (mark === ReviewMark.BAD_QUESTION || mark === ReviewMark.WRONG_VERDICT) {
      // If an unexpected choice was right, an option shown as false may be true, so the question is dropped.
      this.#badQuestions.add(questionKey(question!));
    }
  }

  /** Why the question is no longer to be asked, if it is not. */
  rejection(question: Question): Rejection | undefined {
    if (question.facts.some((fact) => this.#wrongFacts.has(chainKey([fact])))) return "review found the fact wrong";
    return this.#badQuestions.has(questionKey(question)) ? "review rejected the question" : undefined;
  }

  /** The answers to the question that reviewers have accepted. */
  accepted(question: Question): string[] {
    const keys = isOpenEnded(question) ? new Set([answerKey(question), questionKey(question)]) : [];
    return [...keys].flatMap((key) => [...(this.#aliases.get(key) ?? [])]);
  }

  /** Whether a reviewer marked this very reply to this WH question right, in any hunt. */
  markedRight(record: Record): boolean {
    const replies = this.#rightReplies.get(questionKey(record.question!));
    return !!replies && (replies.has(placeKey(record)) || replies.has(replyDigest(record)));
  }

  /** The question with accepted answers added to its aliases, or why it is no longer asked. Its id is unchanged. */
  apply(question: Question): Question | Rejection {
    if (this.#isEmpty) return question;
    const aliases = [...new Set([...question.aliases, ...this.accepted(question)])];
    return this.rejection(question) ?? { ...question, aliases };
  }
}

/** Loads a graph's corrections as of its first `reviews` reviews. Default: all of them. */
export async function loadCorrections(
  client: Pick<Client<typeof ReviewService>, "listCorrections">,
  { graph, reviews }: { graph: string; reviews?: number | undefined },
  options?: CallOptions,
): Promise<Corrections> {
  const corrections = new Corrections();
  if (reviews === 0) return corrections;
  let pinned = reviews;
  for await (const page of pages((paging) => client.listCorrections({ graph, reviews: pinned, ...paging }, options))) {
    for (const correction of page.corrections) corrections.add(correction);
    pinned = page.reviews;
  }
  return corrections;
}
