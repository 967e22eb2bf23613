// Where a fact can be checked. Ids come from users' graphs, so only a known source or a web address makes a link.
import type { Fact } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";

const WIKIDATA = "https://www.wikidata.org/wiki/";

export interface SourceLinks {
  subject: string | undefined;
  relation: string | undefined;
  object: string | undefined;
}

function webAddress(id: string): string | undefined {
  if (!/^https?:\/\/\S+$/i.test(id) || !URL.canParse(id)) return undefined;
  const { href, username, password } = new URL(id);
  return username || password ? undefined : href;
}

const isItem = (id: string): boolean => /^Q[1-9]\d*$/.test(id);

export function sourceLinks({ subject, relation, object }: Pick<Fact, keyof SourceLinks>): SourceLinks {
  // "Q3" alone may be a quarter or a car. Only an item with a property is a statement of Wikidata.
  if (isItem(subject) && /^P[1-9]\d*$/.test(relation)) {
    return {
      subject: `${WIKIDATA}${subject}#${relation}`,
      relation: `${WIKIDATA}Property:${relation}`,
      object: isItem(object) ? WIKIDATA + object : undefined,
    };
  }
  return { subject: webAddress(subject), relation: webAddress(relation), object: webAddress(object) };
}
