import { authorities } from "../../../../libs/domain/words.ts";
import { choice, commaList, flag, many, matching, type Option, sourceUrl, text, whole, word } from "./option.ts";

export const IMPORTING = {
  name: { value: "NAME", help: "the name to store the graph under (default: the file's)", schema: text },
  encoding: {
    value: "NAME",
    help: "of a graph's files, such as windows-1252 or gbk (default: UTF-8, or as a byte order mark says)",
    schema: text,
  },
  reader: {
    value: "NAME",
    help: "a declared target that reads a graph's documents and words its tables; none discards what one found",
    schema: text,
  },
  authority: {
    value: "WHOSE",
    help: "own facts are never doubted; public ones can lose an appeal (default: public for Wikidata and the like, else own)",
    schema: word(authorities),
  },
  "skip-bad": { help: "skip bad rows and statements, and count them", schema: flag },
  layout: {
    value: "LAYOUT",
    help: "triples, or wide: an entity in each row (default: guessed)",
    schema: choice("triples", "wide"),
  },
  sheet: { value: "NAME", help: "read only this sheet of a workbook (default: all that hold a table)", schema: text },
  mapping: {
    value: "FILE",
    help: "how a table's columns are read, and which are sent; if there is no such file, graph import saves its guess there",
    schema: text,
    path: true,
  },
  decimal: { value: "MARK", help: "point or comma, where 1,234 could be either", schema: choice("point", "comma") },
  "date-order": { value: "ORDER", help: "dmy or mdy, where 01/02/2024 could be either", schema: choice("dmy", "mdy") },
  wikidata: {
    value: "TOPIC",
    help: 'criteria such as "occupation: emperor", a preset such as Physics, a domain such as STEM, or all; may be repeated',
    schema: many(text),
    repeatable: true,
  },
  neighbours: { help: "also read the facts of the entities that the topic's facts lead to", schema: flag },
  "max-entities": {
    value: "N",
    help: "for each topic, the best known first (default: 1000, or the preset's cap)",
    schema: whole(1, 100_000),
  },
  contact: {
    value: "ADDRESS",
    help: "your email or web address for the User-Agent, as Wikidata asks",
    schema: matching("text", /^[ -~]{1,200}$/, "must be an email or web address in ASCII"),
  },
  source: {
    value: "NAME",
    help: "a SPARQL endpoint or Neo4j database that the config or the server declares",
    schema: text,
  },
  "source-url": { value: "URL", help: "the address of a source that needs no credentials", schema: sourceUrl },
  "entity-types": {
    value: "LIST",
    help: "Neo4j's labels, or the IRIs of classes (default: all)",
    schema: commaList(text),
  },
  relations: {
    value: "LIST",
    help: "Neo4j's relationship types, or the IRIs of predicates (default: all)",
    schema: commaList(text),
  },
} satisfies Record<string, Option>;
