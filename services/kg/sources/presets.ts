// The nine topics of the paper's table 5. The paper gives no criteria, so these are ours.
import { foldKey } from "../../../libs/text/names.ts";
import type { Topic } from "../graph/content.ts";

export interface Preset extends Topic {
  /** The most entities to bring in, the best known first. */
  cap: number;
}

const preset = (domain: string, name: string, criteria: string, cap: number): Preset => ({
  name,
  domain,
  criteria,
  cap,
});

export const PRESETS: readonly Preset[] = [
  // painting, sculpture
  preset("Humanities", "Art", "P31: Q3305213 | Q860861", 2000),
  // war, battle, treaty, world war
  preset("Humanities", "History", "P31: Q198 | Q178561 | Q131569 | Q103495", 2000),
  // philosopher
  preset("Humanities", "Philosophy", "P106: Q4964182", 1000),
  // psychologist, psychoanalyst
  preset("Social Science", "Psychology", "P106: Q212980 | Q3410028", 1000),
  // sociologist
  preset("Social Science", "Sociology", "P106: Q2306091", 1000),
  // earthquake, volcano, desert, sea
  preset("Social Science", "Geography", "P31: Q7944 | Q8072 | Q8514 | Q165", 2000),
  // theorem, mathematical concept, area of mathematics
  preset("STEM", "Mathematics", "P31: Q65943 | Q24034552 | Q1936384", 2000),
  // physical constant, physical law, physical quantity
  preset("STEM", "Physics", "P31: Q173227 | Q214070 | Q107715", 2000),
  // algorithm, programming language, data structure
  preset("STEM", "Computer Science", "P31: Q8366 | Q9143 | Q175263", 2000),
];

/** The presets that `text` names: one topic, a domain, or "all". */
export const presetsNamed = (text: string): Preset[] =>
  PRESETS.filter(({ name, domain }) => ["all", foldKey(name), foldKey(domain)].includes(foldKey(text)));
