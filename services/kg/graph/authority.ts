// Whether a graph is the user's own truth or a public one, when its import does not say.
import { authorities } from "../../../libs/domain/words.ts";
import { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { oneOf } from "../../../libs/rpc/validate.ts";
import type { GraphContent } from "./content.ts";

const SAMPLED_FACTS = 1000;

const PUBLIC_HOSTS = `wikidata.org dbpedia.org wikipedia.org yago-knowledge.org geonames.org freebase.com conceptnet.io
  id.loc.gov viaf.org d-nb.info data.bnf.fr vocab.getty.edu musicbrainz.org dblp.org openalex.org europa.eu fao.org
  vocabularies.unesco.org purl.obolibrary.org id.nlm.nih.gov purl.uniprot.org rdf.ncbi.nlm.nih.gov rdf.ebi.ac.uk
  bio2rdf.org linkedgeodata.org wordnet-rdf.princeton.edu nobelprize.org w3.org schema.org xmlns.com`.split(/\s+/);
const PUBLIC_ID = new RegExp(
  `^<?(https?://([\\w-]+\\.)*(${PUBLIC_HOSTS.join("|").replaceAll(".", "\\.")})/|(wd|dbr|dbpedia|yago):)`,
);

/** The starter graph has ids of its own, and is told by this relation. */
const STARTER_RELATION = "smallest-prime-factor";

export function checkAuthority(given: Authority): Authority {
  if (given) oneOf("authority", authorities.word(given), authorities.values.map(authorities.word));
  return given;
}

/** Public if most facts are about the entities of a public graph. Its vocabulary alone does not make a graph public. */
export function defaultAuthority({ nodes, relations, subjects, predicates }: GraphContent): Authority {
  const size = Math.min(subjects.length, SAMPLED_FACTS);
  const known = Array.from({ length: size }, (_, i) => Math.floor((i * subjects.length) / size)).filter((fact) => {
    const [subject, relation] = [nodes[subjects[fact]!]!.id, relations[predicates[fact]!]!.id];
    // "Q3" alone may be a quarter, so it needs a property beside it.
    return PUBLIC_ID.test(subject) || (/^Q\d+$/.test(subject) && /^(wdt:)?P\d+$/.test(relation));
  });
  const isPublic = known.length > size / 2 || relations.some(({ id }) => id === STARTER_RELATION);
  return isPublic ? Authority.PUBLIC : Authority.OWN;
}
