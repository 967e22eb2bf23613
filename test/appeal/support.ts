// A small graph, and targets whose every reply to an appeal is scripted.
import { create } from "@bufbuild/protobuf";
import { recordJson } from "../../libs/domain/record-json.ts";
import { Authority, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { HuntSettingsSchema } from "../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { Random } from "../../libs/random.ts";
import { runHunt } from "../support/hunting.ts";

export const { OWN, PUBLIC } = Authority;
export const { YES_NO, MC, WH } = QuestionType;

const random = new Random("names");
const name = () =>
  Array.from({ length: 4 }, () => "bdfgklmnprstvz"[random.below(14)]! + "aeiou"[random.below(5)])
    .join("")
    .replace(/^./, (letter) => letter.toUpperCase());
const names = (count: number) => Array.from({ length: count }, name);
export const [people, towns, tutors] = [names(60), names(15), names(15)];

/** Everyone has one place of birth. A few have a second tutor, so that relation can have several values. */
export const TRIPLES = [
  ["subject", "relation", "object"],
  ...people.flatMap((person, i) => [
    [person, "place of birth", towns[i % 15]],
    [person, "tutor", tutors[(7 * i) % 15]],
    ...(i < 2 ? [[person, "tutor", tutors[(7 * i + 1) % 15]]] : []),
  ]),
]
  .map((row) => `${row.join(",")}\n`)
  .join("");

export async function importGraph(api, authority?: Authority, text = TRIPLES, graph = "people", file = "people.csv") {
  async function* parts() {
    yield { name: graph, authority, file, data: Buffer.from(text) };
  }
  return (await api.graphs.importGraph(parts())).graph;
}

const WRONG = { Yes: "No", No: "Yes", A: "B", B: "C", C: "D", D: "A" };

/**
 * An application that gets every question of the hunt wrong. `recorded` and `own` are its replies to the two follow-ups,
 * and it knows every control unless told otherwise.
 */
export function scripted({
  recorded = "No",
  own = "Yes",
  control = ({ expected }) => expected,
  answer = undefined,
} = {}) {
  const asked = [];
  const application = async ({ question }) => {
    asked.push(question);
    if (question.purpose === "control") return control(question);
    const reply = question.purpose
      ? question.expected === "Yes"
        ? recorded
        : own
      : (answer ?? WRONG[question.expected]);
    return typeof reply === "function" ? reply(question) : reply;
  };
  const of = (purpose?: string) => asked.filter((question) => question.purpose === purpose);
  return { asked, of, definition: { kind: "module", path: "scripted", application, retries: 0 } };
}

/** A judge model that gives one reply to everything. */
export function ruler(reply: string) {
  const prompts: string[] = [];
  const application = ({ prompt }) => {
    prompts.push(prompt);
    return reply;
  };
  return { prompts, definition: { kind: "module", path: "ruler", application } };
}

/** Four multiple-choice questions about one relation. */
export const settingsOf = ({ relation = "place of birth", ...more } = {}) =>
  create(HuntSettingsSchema, {
    ...{ graph: "people", target: "target", types: [MC], strategy: "random", rounds: 1, questions: 4, seed: 1 },
    questionSettings: { exclude: ["place of birth", "tutor"].filter((each) => relation && each !== relation) },
    ...more,
  });

export async function hunt(api, more = {}) {
  const { id, rounds } = await runHunt(api, settingsOf(more));
  const records = rounds.flatMap((round) => round.records).map(recordJson);
  const { summary } = await api.hunts.getSummary({ huntId: id });
  return { id, records, summary, verdicts: [...new Set(records.map(({ verdict }) => verdict))] };
}
