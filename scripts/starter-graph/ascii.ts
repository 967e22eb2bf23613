import { entity, type Fact, facts, type Relation } from "./graph.ts";

const CODE: Relation = {
  label: "decimal ASCII code",
  description: "the character's number in ASCII, in base ten",
  complete: true,
  identifying: true,
};

export function asciiFacts(): Fact[] {
  const codes = (kind: string, characters: string): Fact[] =>
    [...characters].flatMap((character) =>
      facts(entity("character", `${kind} ${character}`, "ASCII character", [character]), CODE, character.charCodeAt(0)),
    );
  const letters = "abcdefghijklmnopqrstuvwxyz";
  return [
    ...codes("uppercase letter", letters.toUpperCase()),
    ...codes("lowercase letter", letters),
    ...codes("digit character", "0123456789"),
  ];
}
