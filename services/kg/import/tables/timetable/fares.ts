// What a ride costs, where a feed gives one answer.
import { groupBy } from "../../../../../libs/collections.ts";
import type { FeedFile } from "../../../../../libs/graph-files.ts";
import type { RawRow } from "../table.ts";
import { agreed, type Feed } from "./feed.ts";

export interface Fares {
  /** By route id, if every ride on the route costs the same. */
  ofRoute(id: string): string;
  /** Rides between zones, and fares that go by their own name. */
  others: { file: FeedFile; rows: RawRow[] }[];
}

const rowsOf = (fares: { name: string; price: string; line: number }[]): RawRow[] =>
  fares.flatMap(({ name, price, line }) => (name && price ? { line, cells: [name, price] } : []));

export async function faresOf(
  feed: Feed,
  routeName: (id: string) => string,
  zoneName: (id: string) => string,
): Promise<Fares> {
  const fares = await feed.all("fare_attributes", ["fare_id", "price", "currency_type"]);
  const prices = new Map(fares.map(({ fare_id, price, currency_type }) => [fare_id, `${price} ${currency_type}`]));
  const rules = await feed.all("fare_rules", ["fare_id"], ["route_id", "origin_id", "destination_id", "contains_id"]);
  const ruled = new Set(rules.map(({ fare_id }) => fare_id));
  // A fare without rules applies to every ride.
  const general = fares.filter(({ fare_id }) => !ruled.has(fare_id));
  const byRoute = groupBy(rules, ({ route_id }) => route_id);
  const priceOf = ({ fare_id }: { fare_id: string }): string => prices.get(fare_id) ?? "";
  const zoned = rules.filter(
    ({ origin_id, destination_id, contains_id }) => origin_id && destination_id && !contains_id,
  );
  const rides = groupBy(zoned, ({ route_id, origin_id, destination_id }) =>
    [`ride from ${zoneName(origin_id)} to ${zoneName(destination_id)}`, ...(route_id && [routeName(route_id)])].join(
      " on ",
    ),
  );
  const products = groupBy(
    await feed.all("fare_products", ["amount", "currency"], ["fare_product_name"]),
    ({ fare_product_name }) => fare_product_name,
  );
  const named = general.length > 1 ? general.filter(({ fare_id }) => /^[\p{L} _-]{4,}$/u.test(fare_id)) : [];
  return {
    ofRoute: (id) => agreed([...(byRoute.get(id) ?? []), ...(byRoute.get("") ?? []), ...general].map(priceOf)),
    others: [
      {
        file: "fare_rules",
        rows: rowsOf([...rides].map(([name, all]) => ({ name, price: agreed(all.map(priceOf)), line: all[0]!.line }))),
      },
      {
        file: "fare_attributes",
        rows: rowsOf(
          named.map((fare) => ({
            name: `${fare.fare_id.replaceAll("_", " ")} ticket`,
            price: priceOf(fare),
            line: fare.line,
          })),
        ),
      },
      {
        file: "fare_products",
        rows: rowsOf(
          [...products].map(([name, all]) => ({
            name,
            price: agreed(all.map(({ amount, currency }) => `${amount} ${currency}`)),
            line: all[0]!.line,
          })),
        ),
      },
    ],
  };
}
