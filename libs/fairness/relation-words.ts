// What a relation's label and description say about asking it. Each pattern is matched against lower-case text.

const anyOf = (words: string): RegExp =>
  new RegExp(
    `\\b(${words
      .trim()
      .split(/\s*;\s*/)
      .join("|")})\\b`,
  );
const oneOf = (labels: string): RegExp =>
  new RegExp(
    `^(${labels
      .trim()
      .split(/\s*;\s*/)
      .join("|")})$`,
  );

/** Words for a relation, in its label and in its description. */
export interface Words {
  label: RegExp;
  description?: RegExp;
}

export const IDENTIFIER: Words = {
  label: anyOf(`ids?; identifiers?; codes?; isbn; issn; doi; ur[il]; website; e-?mail; hashtag; prefix; call ?sign;
    address; (phone|telephone|fax|catalog|catalogue|inventory|serial|registration|district|registry|section) number`),
  description: anyOf(
    "identifier; (code|number) (for|of|assigned|used|that identifies|identifying) (an?|the|to|by) .* (catalog|database|register|system)",
  ),
};

/** About a database, a source or a ranking scheme, and not about the world. */
export const BOOKKEEPING: Words = {
  label:
    anyOf(`cites?; cited; citation; stated (in|as); described (in|at|by); retrieved; imported; inferred; deprecated;
    catalog(ue)?; lists?; template; classification; copyright; collection; archives; exhibition history; statistical;
    (this|the) (item|statement|property); of (statement|topic|file); (subject|object) (has|of|named); criterion; sourcing`),
  description: anyOf(`qualifier (for|to|of|on|used|that|indicating|stating|specifying); (as|only) (an? )?qualifier;
    ^qualifier; references? field; (in|for) references; ^(wikimedia|wikidata|wikipedia|commons); (this|the) (statement|claim)`),
};

/** Says what kind of thing its subject is, or relates one kind to another. */
export const CLASSIFYING: Words = {
  label: anyOf(
    "instance; subclass; subproperty; metaclass; of the class; union of; opposite of; manifestation of; has quality",
  ),
};

/** Informed people disagree on whether it holds, or it can mean almost any link. */
export const VAGUE: Words = {
  label: anyOf(`genres?; style; movement; influenced?; inspired; significant; notable; associated; related; relative;
    affiliation; allegiance; partner(ship)?; field of; main subject; depicts; themes?; ethnic; religion; worldview; ideology;
    alignment; orientation; lifestyle; interested; enemy; rival; uses; used (by|for); has (use|effect|cause|characteristic);
    (narrative|work) location; residence; languages? (spoken|used); diplomatic; historical region; ancestral; indigenous;
    set in; floruit; work period; earliest; effective date; medical condition; legal form; crew member; ^(location|part of|has parts?(\\(s\\))?)$; (cause|manner) of death;
    contribut\\w+`),
  description: anyOf(`significant; any possible way; miscellaneous; said to be; sometimes; typically; normally;
    claimed; disputed; possible; associated with; related to`),
};

/** Route maps, timetables and league tables, which people look up and do not ask. */
export const MINUTIAE: Words = {
  label:
    anyOf(`coincident; coextensive; adjacent; connect(s|ing); interchange; terminus; destinations?; next (crossing|higher|lower);
    time ?zone; utc; level (above|below); qualifies; electoral district; constituency; electrification; on street;
    registry; home port; docking; backup; represented by; licensed to; boundary; on river; offers view; present-day;
    follows; followed by; jurisdiction; operating area; for period; public domain`),
};

/** A subject can have any number of values, and a source lists some of them. */
export const OPEN: Words = {
  label:
    anyOf(`occupants?; tenants?; cast; starring; genres?; signator(y|ies); ratified; connect\\w*; adjacent; borders?;
    neighbou?r(s|ing)?; participa\\w+; occupations?; sponsors?; investors?; tributary; contains; includes; has parts?;
    (crew|board|band|team) members?; members; destinations?; collaborat\\w+; friends?; awards?; features?; symptoms?`),
  description: anyOf("one of; any of; list of; or has been; or (was|were); currently or formerly; multiple; several"),
};

/** A description of several values, as in "person(s) who" and "countries that". */
export const PLURAL_DESCRIPTION =
  /\(s\)|^(\w+ ){0,2}(?!\w+(ss|us|is)\b|series|species)\w{3,}s (that|which|who|where|of|in|for|or|and|used)\b/;

// Wikidata's names for relations that are known to have one value, or few. Any other must show that by its shape.

export const ONE_VALUE = oneOf(`(place|date) of (birth|death); (birth|death) (place|date); father; mother;
  capital; country; continent; director; author; composer; director of photography; film editor;
  highest point; killed by; parent astronomical body; constellation; element symbol; chemical formula;
  point in time; date of official opening; first flight; (utc )?date of spacecraft launch; time of spacecraft \\w+`);

/** An informed reply may name the one value differently: a suburb for its city, a studio for its owner. */
export const ROUGHLY_ONE_VALUE = oneOf(`headquarters location; country of citizenship; country for sport; drafted by;
  part of the series; developer; manufacturer; home venue; parent taxon; doctoral advisor; based on; after a work by;
  mouth of the watercourse; place of burial; architect; costume designer`);

export const FEW_VALUES =
  oneOf(`spouse; production designer; screenwriter; creator; founded by; lyrics by; lyricist; librettist;
  illustrator; performer; narrator; discoverer or inventor; named after; location of formation;
  native language; currency; anthem; mountain range; drainage basin; officially opened by; conferred by`);

/** Quantities that nature or a finished design fixes. Other figures change, or depend on who measures them. */
export const FIXED_FIGURE =
  anyOf(`(atomic|neutron|quantum) number; (melting|boiling) point; half-life; electronegativity;
  ionization energy; orbital (period|eccentricity|inclination); semi-major axis; chromosome count; floors above ground;
  wingspan; number of (cylinders|spans)`);

/** Measures that have one value only for some types of subject: a summit has an elevation, and a region has many. */
export const MEASURES: [label: RegExp, subjects: RegExp][] = [
  [/^(elevation|altitude)\b/, anyOf("mountain$; summit; peak; hill$; volcano; stratovolcano; mountain pass; airport")],
  [/^height$/, anyOf("building; skyscraper; tower; statue; dam; lighthouse; monument")],
  [/^length$/, anyOf("bridge; tunnel; ship; canal")],
];

export const matches = ({ label, description }: Words, relation: { label: string; description: string }): boolean =>
  label.test(relation.label) || Boolean(description?.test(relation.description));
