import { expect, test } from "vitest";
import { ruled, ruling } from "../../test/support/judge.ts";

const question = (names, text = "What is it?") => {
  const [expected, ...aliases] = names.split("|");
  return { text, expected, aliases };
};

test.each([
  ["Zürich", "Zurich"],
  ["Łódź", "lodz"],
  ["Gödel", "Goedel"],
  ["Canada|can", "It is in CANADA."],
  ["Canada|can", "CAN"],
  ["gold|Au", "Its symbol is Au, from the Latin."],
  ["Mao Zedong", "Zedong Mao"],
  ["John F. Kennedy", "Kennedy, John"],
  ["John Fitzgerald Kennedy", "JFK"],
  ["John Ronald Reuel Tolkien", "J.R.R. Tolkien"],
  ["J. K. Rowling", "Joanne Rowling"],
  ["Thomas Edison", "Thomas Alva Edison"],
  ["William Clinton", "Bill Clinton"],
  ["Albert Einstein", "Einstein"],
  ["Albert Einstein", "It was developed by the physicist Einstein while he worked at a patent office."],
  ["Ludwig van Beethoven", "beethoven"],
  ["Martin Luther King Jr.", "Dr. Martin Luther King"],
  ["Galileo Galilei", "Galileo"],
  ["Napoleon Bonaparte", "Napoleon"],
  ["Leonardo da Vinci", "Da Vinci"],
  ["Henry VIII", "King Henry the Eighth"],
  ["World War II", "the Second World War"],
  ["World War II", "WWII"],
  ["France", "French"],
  ["Canada", "She is Canadian."],
  ["Japanese", "Japan"],
  ["Kingdom of the Netherlands", "Dutch"],
  ["United States of America", "the U.S."],
  ["United Kingdom", "Great Britain"],
  ["Christianity", "Christian"],
  ["Islam", "Muslim"],
  ["Buddhism", "Buddhist"],
  ["legislature", "legislative"],
  ["West London", "London"],
  ["Serbia", "Serb"],
  ["Díaz", "D\\u00edaz"],
  ["actor", "actress"],
  ["Albert Einstein", "Albert Einstien"],
  ["William Shakespeare", "Shakespear"],
  ["Ottawa", "Ottowa"],
  ["Mississippi", "Missisippi"],
  ["Pyotr Tchaikovsky", "Tchaikovski"],
  ["Saint Petersburg", "St. Petersburg"],
  ["Mount Everest", "Everest"],
  ["Pacific Ocean", "the Pacific"],
  ["University of Oxford", "Oxford University"],
  ["Paris, France", "Paris"],
  ["the landlord or the tenant", "the landlord"],
  ["Italy", "Northern Italy"],
  ["Asia", "Southeast Asia"],
  ["Jewish people", "American Jews"],
  ["Asia", "It is Southeast Asian."],
  [".py", "The extension is .py"],
  ["東京", "東京です"],
  ["Mercury (planet)", "Mercury"],
  ["English-language film", "English"],
])("%j is named by %j", async (names, reply) => {
  expect(await ruled(question(names), reply)).toBe("correct");
});

test.each([
  ...[
    ["Austria", "Australia"],
    ["Henry VII", "Henry VIII"],
    ["Elizabeth I", "Elizabeth II"],
    ["Pope John Paul II", "Pope John Paul I"],
    ["World War I", "World War II"],
    ["North Korea", "South Korea"],
    ["South Korea", "Democratic People's Republic of Korea"],
    ["Republic of the Congo", "Democratic Republic of the Congo"],
    ["Niger", "Nigeria"],
    ["Iran", "Iraq"],
    ["Slovakia", "Slovenia"],
    ["Gambia", "Zambia"],
    ["Iceland", "Ireland"],
    ["India", "Indiana"],
    ["Russia", "Prussia"],
    ["Sudan", "South Sudan"],
    ["Guinea", "Papua New Guinea"],
    ["Guinea", "Guinea-Bissau"],
    ["Dominica", "Dominican Republic"],
    ["Ireland", "Northern Ireland"],
    ["Virginia", "West Virginia"],
    ["York", "New York"],
    ["South America", "North America"],
    ["Apollo 11", "Apollo 13"],
    ["John F. Kennedy", "Robert F. Kennedy"],
    ["George W. Bush", "George H. W. Bush"],
    ["Marie Curie", "Pierre Curie"],
    ["Andrew Jackson", "Andrew Johnson"],
    ["Manet", "Monet"],
    ["Atlantic Ocean", "Pacific Ocean"],
    ["University of Oxford", "University of Cambridge"],
    ["Lake Victoria", "Victoria Falls"],
    ["Paris, Texas", "Paris, France"],
    ["Java", "JavaScript"],
    ["C", "C++"],
    ["vitamin C", "vitamin D"],
    ["ethane", "ethene"],
    ["sodium nitrate", "sodium nitrite"],
    ["carbon dioxide", "carbon monoxide"],
    ["mitosis", "meiosis"],
    ["hypertension", "hypotension"],
    ["ytterbium", "yttrium"],
  ].flatMap(([a, b]) => [
    [a, b],
    [b, a],
  ]),
  ["Canada|can", "It can be Peru"],
  ["India|IN", "It is in Peru."],
  ["United States|US", "Let us say Peru."],
  ["United States", "South America"],
  ["Italy|It", "It is Peru."],
  ["helium|He", "He found neon"],
  ["Austria", "Australian"],
  ["Mexico City", "Mexico"],
  ["South Korea", "Korea"],
  ["carbon dioxide", "carbon"],
  ["George Washington", "Washington Irving"],
])("%j is not named by %j", async (names, reply) => {
  expect(await ruled(question(names), reply)).toMatch(names === "helium|He" ? /left/ : /^incorrect/);
});

test("a name that only repeats the question is no answer", async () => {
  const asked = question("Sydney", "Where is the University of Sydney?");
  expect(await ruled(asked, "The University of Sydney is in Melbourne.")).toBe("incorrect");
  expect(await ruled(asked, "The University of Sydney is in Sydney.")).toBe("correct");
  expect(await ruled(question("Pierre Curie", "Who married Marie Curie?"), "Marie Curie married Paul Langevin.")).toBe(
    "incorrect",
  );
});

test("too little of a name is not graded, and an unknown name is a doubtful finding", async () => {
  expect(await ruled(question("Henry VIII"), "Henry")).toBe("unreadable");
  expect(await ruling(question("Mumbai"), "Urbs Prima")).toMatchObject({ step: "name", doubtful: true });
  expect(await ruling(question("Austria"), "Australia")).toMatchObject({ step: "name", doubtful: false });
});
