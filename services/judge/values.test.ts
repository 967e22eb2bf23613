import { expect, test } from "vitest";
import { LiteralKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ruled } from "../../test/support/judge.ts";

const date = (value, precision, text = "When was it?") => ({
  text,
  expected: "a date",
  literal: { kind: LiteralKind.DATE, value, precision },
});
const quantity = (value, unit, text = "What is it?") => ({
  text,
  expected: `${value} ${unit}`,
  literal: { kind: LiteralKind.QUANTITY, value, unit },
});
const asked = (text, expected) => ({ text, expected });

test.each([
  [
    date("1815-12-10", 11),
    ["December 10, 1815", "the tenth of December, 1815", "1815-12-10", "10/12/1815", "Dec. 10th 1815", "1815"],
    ["11 December 1815", "December 1816", "In 1815, on 3 March 1815"],
  ],
  [date("1101", 7), ["In 1150", "the twelfth century"], ["the 11th century"]],
  [date("0079", 9), ["79 CE", "AD 79", "A.D. 79", "June 23, 79 CE", "In 79."], ["78 CE", "AD 97", "79 BCE"]],
  [date("0079-06-23", 11), ["June 23, 79 CE", "23 June AD 79"], ["June 24, AD 79"]],
  [date("-0043", 9), ["44 BC", "44 B.C.E."], ["AD 44", "43 BC"]],
  [
    asked("When did it sink?", "1912"),
    ["In April 1912.", "nineteen twelve"],
    ["1921", "1913", "It sank in 1921, not 1912."],
  ],
  [asked("When was it?", "July 20, 1969"), ["20 July 1969", "7/20/1969"], ["July 21, 1969", "June 20, 1969"]],
  [asked("When was it?", "the 1920s"), ["1925", "the '20s"], ["the 1930s"]],
  [
    asked("When did the war of 1812 end?", "1815"),
    ["The war of 1812 ended in 1815."],
    ["The war of 1812 ended in 1814."],
  ],
  [asked("How many?", "7"), ["Seven.", "There are 7 of them"], ["3.7", "17", "eight"]],
  [asked("How many bones?", "206"), ["two hundred and six", "206 bones"], ["207", "about 205"]],
  [asked("How many seats?", "12,500"), ["12 500", "twelve thousand five hundred", "12 500", "12.5k"], ["12,501"]],
  [asked("What does it cost?", "$19.99"), ["19.99 dollars", "USD 19.99", "19,99"], ["$20", "$19.95"]],
  [quantity("1299", "", "What is the price of the desk?"), ["$1,299.00"], ["1300", "1,298"]],
  [
    quantity("2148000", "", "What is the population of Paris?"),
    ["about 2.1 million", "two million", "2,150,000"],
    ["3 million", "214,800"],
  ],
  [quantity("8848", "metre"), ["About 8,850 m", "29,029 feet", "8.85 km", "8849"], ["7,000 metres", "8848 feet"]],
  [asked("How tall is she?", "1.88 m"), ["6 ft 2 in", "6'2\"", "188 cm"], ["5 feet 2 inches"]],
  [quantity("100", "degree Celsius"), ["212 °F", "373.15 K", "100 degrees"], ["100 °F"]],
  [asked("How cold?", "-40 °C"), ["−40 °C", "minus forty"], ["40 °C"]],
  [quantity("120", "kilometre per hour"), ["75 mph", "120 km/h"], ["120 mph"]],
  [quantity("105.4", "square kilometre"), ["40.7 square miles", "105 km²"], ["105 square miles"]],
  [asked("How fast is light?", "299,792,458 m/s"), ["3 × 10⁸ m/s", "about 300,000 km/s"], ["3e7 m/s"]],
  [asked("How much?", "1/2"), ["0.5"], ["1/3"]],
  [asked("How many moons?", "0"), ["None."], ["one"]],
  [asked("How many?", "7,826,024"), ["7, 826, 024"], ["7, 826, 025"]],
  [asked("How old was he?", "58 years"), ["58"], ["59 years old"]],
])("%j", async (question, right, wrong) => {
  const verdicts = async (replies) =>
    Object.fromEntries(await Promise.all(replies.map(async (reply) => [reply, await ruled(question, reply)])));
  const all = (replies, verdict) => Object.fromEntries(replies.map((reply) => [reply, verdict]));
  expect(await verdicts([...right, ...wrong])).toEqual({ ...all(right, "correct"), ...all(wrong, "incorrect") });
});

test.each([
  [date("1815-12-10", 11, "On what date was she born?"), "1815"],
  [asked("When?", "1923"), "the 1920s"],
  [asked("When?", "1912"), "1912 or 1913"],
  [asked("How many?", "7"), "between 2 and 20"],
  [asked("What does it cost?", "$20"), "€18"],
  [asked("What is the largest prime factor of 14?", "7"), "The largest prime factor of 14 is"],
])("for %j, %j is not graded", async (question, reply) => {
  expect(await ruled(question, reply)).toBe("unreadable");
});

test("a tolerance is set for all measurements, or by a relation's id or label", async () => {
  const height = { ...quantity("100", "metre"), facts: [{ relation: "P2048", relationLabel: "height" }] };
  const price = { ...quantity("100", "euro"), facts: [{ relation: "P2284", relationLabel: "price" }] };
  const verdicts = (settings) => Promise.all([height, price].map((question) => ruled(question, "104", { settings })));
  expect(await verdicts({})).toEqual(["incorrect", "incorrect"]);
  expect(await verdicts({ tolerance: 0.05 })).toEqual(["correct", "incorrect"]);
  expect(await verdicts({ relationTolerances: { Price: 0.05 } })).toEqual(["incorrect", "correct"]);
  expect(await verdicts({ tolerance: 0.05, relationTolerances: { P2048: 0 } })).toEqual(["incorrect", "incorrect"]);
});

test("an alias counts beside a value", async () => {
  expect(await ruled({ ...date("1815", 9), aliases: ["1816", "the year of Waterloo"] }, "1816")).toBe("correct");
});
