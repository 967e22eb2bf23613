// The conditions of a search of records. They live in the page's address.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { causeName, causes } from "../../../../libs/domain/causes.ts";
import { questionTypes, verdictKinds, type Words } from "../../../../libs/domain/words.ts";
import type {
  SearchRecordsRequestSchema,
  SearchRecordsResponse,
} from "../../../../libs/proto/halluhunter/audit/v1/search_pb.ts";
import { clip, TYPE_NAMES } from "../../format.ts";
import { choose, wholeNumber } from "../address.ts";
import { type Choice, Select } from "../ui/form.tsx";

const TYPING_MS = 200;
const RELATION_CHARS = 80;

export const FILTERS = ["text", "verdict", "round", "kind", "relation", "cause"] as const;

export function searchOf(choices: URLSearchParams): MessageInitShape<typeof SearchRecordsRequestSchema> {
  const round = wholeNumber(choices.get("round"));
  return {
    text: choices.get("text") ?? "",
    relation: choices.get("relation") ?? "",
    verdict: verdictKinds.parse(choices.get("verdict") ?? "") ?? 0,
    type: questionTypes.parse(choices.get("kind") ?? "") ?? 0,
    cause: causes.parse(choices.get("cause") ?? "") ?? 0,
    ...(round !== undefined && { round }),
  };
}

const choicesOf = <E extends number>({ values, word }: Words<E>, name = (word: string) => word): Choice[] =>
  values.map((value) => ({ value: word(value), label: name(word(value)) }));

function SearchField({ text }: { text: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const sent = useRef("");
  // Only a change from elsewhere, such as Back, may replace what is being typed.
  useEffect(() => {
    if (text !== sent.current) input.current!.value = sent.current = text;
  }, [text]);
  useEffect(() => () => clearTimeout(timer.current), []);
  function search(): void {
    sent.current = input.current!.value.trim();
    choose({ text: sent.current, skip: "" }, text !== "");
  }
  return (
    <div class="field search">
      <label for="search">Search</label>
      <input
        id="search"
        ref={input}
        type="search"
        maxLength={200}
        placeholder="Words of a question, reply or fact"
        onInput={() => {
          clearTimeout(timer.current);
          timer.current = setTimeout(search, TYPING_MS);
        }}
      />
    </div>
  );
}

interface FiltersProps {
  choices: URLSearchParams;
  /** The last answer, which says what the hunt has to filter by. */
  found: SearchRecordsResponse | undefined;
}

export function Filters({ choices, found }: FiltersProps): JSX.Element {
  const { rounds = [], types = [], relations = [] } = found ?? {};
  function select(label: string, name: (typeof FILTERS)[number], offered: Choice[]): JSX.Element {
    const chosen = choices.get(name) ?? "";
    const all = [{ value: "", label: "Any" }, ...offered];
    if (!all.some(({ value }) => value === chosen)) all.push({ value: chosen, label: chosen });
    return (
      <Select label={label} choices={all} start={chosen} onChoose={(value) => choose({ [name]: value, skip: "" })} />
    );
  }
  return (
    <search class="filters">
      <SearchField text={choices.get("text") ?? ""} />
      {select("Verdict", "verdict", choicesOf(verdictKinds))}
      {select(
        "Round",
        "round",
        rounds.map((round) => ({ value: `${round}`, label: `${round}` })),
      )}
      {select(
        "Kind",
        "kind",
        types.map((type) => ({ value: questionTypes.word(type), label: TYPE_NAMES[type]! })),
      )}
      {select(
        "Relation",
        "relation",
        relations.map((value) => ({ value, label: clip(value, RELATION_CHARS) })),
      )}
      {select("Cause", "cause", choicesOf(causes, causeName))}
    </search>
  );
}
