import { atPositions } from "../../../libs/db/database.ts";
import { MAX_SLOTS } from "../../../libs/domain/record.ts";
import { invalid } from "../../../libs/errors.ts";
import { RecordSearchService } from "../../../libs/proto/halluhunter/audit/v1/search_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { inRange, pageSize } from "../../../libs/rpc/validate.ts";
import { liveHunt } from "../store/hunts.ts";
import { readPage } from "../store/pages.ts";
import type { AuditTables } from "../store/schema.ts";
import { FIELDS, fieldTerm, matching, valuesOf } from "./block.ts";
import { readIndex } from "./store.ts";
import { wordsIn } from "./word-lists.ts";

const MAX_TEXT_CHARS = 200;
const MAX_RELATIONS = 500;

const roundOf = ({ start }: { start: number }): number => Math.floor(start / MAX_SLOTS);

export const searchRoute = (tables: AuditTables): Route =>
  implement(RecordSearchService, {
    async searchRecords(request) {
      const { text, round, slot, skip } = request;
      inRange("The length of the text", text.length, 0, MAX_TEXT_CHARS);
      if (slot !== undefined && round === undefined) throw invalid("slot needs a round.");
      const words = [...new Set(wordsIn(text))];
      if (text.trim() && words.length === 0) throw invalid("The text to search for needs a letter or a digit.");
      const fields = FIELDS.flatMap((field) => (request[field] ? fieldTerm(field, request[field]) : []));

      const hunt = await liveHunt(tables, request.huntId);
      const blocks = await readIndex(tables, hunt);
      const found = blocks
        .filter((block) => round === undefined || roundOf(block) === round)
        .flatMap((block) => matching(block, words, fields).map((offset) => block.start + offset))
        .filter((position) => slot === undefined || position % MAX_SLOTS === slot);
      const shown = found.slice(skip, skip + pageSize(request.pageSize));
      const query = { where: [atPositions(shown)], limit: shown.length };
      return {
        records: shown.length > 0 ? (await readPage(tables, hunt, query)).records : [],
        total: found.length,
        rounds: [...new Set(blocks.map(roundOf))],
        types: valuesOf(blocks, "type").map(Number),
        relations: valuesOf(blocks, "relation").sort().slice(0, MAX_RELATIONS),
      };
    },
  });
