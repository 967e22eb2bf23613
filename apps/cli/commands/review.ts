import { recordJson, reviewJson } from "../../../libs/domain/record-json.ts";
import { invalid } from "../../../libs/errors.ts";
import { QueueFilter } from "../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { pages } from "../../../libs/rpc/pages.ts";
import { number } from "../../../libs/text/prose.ts";
import { withApi } from "../../runtime/connect.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { jsonLines, print, tell } from "../../runtime/terminal.ts";
import { correctionText, queuedText, reviewText } from "../output/review.ts";

const SHOWN = 20;

export const reviewList = (settings: Resolved, huntId: string): Promise<void> =>
  withApi(settings, { needs: ["audit"] }, async (api) => {
    const filter = settings.reviewed ? QueueFilter.REVIEWED : QueueFilter.UNREVIEWED;
    let left = settings.limit ?? (settings.json ? Number.POSITIVE_INFINITY : SHOWN);
    for await (const page of pages((paging) => api.reviews.listQueue({ huntId, filter, ...paging }))) {
      const records = page.records.slice(0, left);
      await print(settings.json ? jsonLines(records.map(recordJson)) : records.map(queuedText).join(""));
      left -= records.length;
      if (left === 0) break;
    }
    if (settings.json) return;
    const { queued, unreviewed } = await api.reviews.countReviews({ huntId });
    tell(`${number(unreviewed)} of ${number(queued)} still to review.`);
    if (unreviewed > 0) tell(`To mark one: halluhunter review mark ${huntId} --record ROUND/SLOT --mark MARK`);
  });

export function reviewMark(settings: Resolved, huntId: string): Promise<void> {
  const { mark, note = "", answer = "", fact = 0 } = settings;
  const place = /^(\d{1,9})\/(\d{1,9})$/.exec(settings.record ?? "");
  if (!place) throw invalid(`Give --record as ROUND/SLOT, such as 0/17. See "halluhunter review list ${huntId}".`);
  if (!mark) throw invalid("Give --mark: real-error, wrong-verdict, bad-question, wrong-fact or withdrawn.");
  const [round, slot] = [Number(place[1]), Number(place[2])];
  return withApi(settings, { needs: ["audit"] }, async (api) => {
    const request = { huntId, round, slot, mark, note, answer, fact };
    const { review, head, replaced } = await api.reviews.reviewRecord(request);
    const json = { round, slot, ...reviewJson(review!), head };
    await print(settings.json ? jsonLines([json]) : `${round}/${slot}: ${reviewText(review!)}\nHead: ${head}\n`);
    if (replaced) tell(`This replaces the earlier review: ${reviewText(replaced)}`);
  });
}

export const reviewCorrections = (settings: Resolved, graph: string): Promise<void> =>
  withApi(settings, { needs: ["audit"] }, async (api) => {
    let found = false;
    for await (const { corrections } of pages((paging) => api.reviews.listCorrections({ graph, ...paging }))) {
      found ||= corrections.length > 0;
      const json = corrections.map(({ huntId: hunt, round, slot, question, review }) => {
        const facts = question!.facts.map(({ subject, relation, object }) => ({ subject, relation, object }));
        return { hunt, round, slot, facts, ...reviewJson(review!) };
      });
      await print(settings.json ? jsonLines(json) : corrections.map(correctionText).join(""));
    }
    if (!found) tell(`Review has corrected nothing in a graph named ${graph}.`);
  });
