import { type Entity, entity, type Fact, facts, type Relation } from "./graph.ts";

const LARGEST_NUMBER = 2000;
const IN_WORDS: Record<number, string[]> = { 2: ["two"], 3: ["three"], 5: ["five"], 7: ["seven"], 11: ["eleven"] };

const relation = (label: string, description: string): Relation => ({
  label,
  description,
  complete: true,
  identifying: false,
});
const FACTOR = relation("prime factor", "prime that divides the number");
const SMALLEST = relation("smallest prime factor", "least prime that divides the number");
const LARGEST = relation("largest prime factor", "greatest prime that divides the number");
const COUNT = relation("number of distinct prime factors", "how many different primes divide the number");

const wholeNumber = (n: number): Entity => entity("number", String(n), "whole number", IN_WORDS[n]);

export function arithmeticFacts(): Fact[] {
  // A prime is its own only factor, so only composite numbers are subjects.
  return Array.from({ length: LARGEST_NUMBER - 1 }, (_, i) => i + 2).flatMap((n) => {
    const primes = primeFactors(n);
    if (primes[0] === n) return [];
    const [subject, factors] = [wholeNumber(n), primes.map(wholeNumber)];
    return [
      ...facts(subject, FACTOR, ...factors),
      ...facts(subject, SMALLEST, factors[0]!),
      ...facts(subject, LARGEST, factors.at(-1)!),
      ...facts(subject, COUNT, factors.length),
    ];
  });
}

function primeFactors(n: number): number[] {
  const primes: number[] = [];
  for (let divisor = 2, rest = n; rest > 1; divisor++) {
    if (rest % divisor === 0) primes.push(divisor);
    while (rest % divisor === 0) rest /= divisor;
  }
  return primes;
}
