// What headings say about their columns. Each pattern is tested on `GridColumn.words`.

const any = (words: string): string =>
  `(?:${words
    .trim()
    .split(/\s*,\s*/)
    .join("|")})`;
/** The heading is one of these. */
const whole = (words: string): RegExp => new RegExp(`^${any(words)}$`);
/** The heading ends in one of these, or in its plural. "Desc" and the like after it do not count. */
const ending = (words: string): RegExp =>
  new RegExp(`(?:^| )${any(words)}(?:e?s)?(?: (?:desc|description|name|value|option|type|\\d+))?$`);
/** The heading has one of these anywhere. */
const anywhere = (words: string): RegExp => new RegExp(`(?:^| )${any(words)}s?(?: |$)`);

// Columns that name rows.

const THINGS = `product, item, article, part, model, entity, plan, package, bundle, tariff, policy, service, treatment,
  procedure, test, course, class, programme, program, module, event, tour, trip, ticket, pass, membership, subscription,
  account, card, loan, fund, beverage, drink, dish, meal, food, pizza, wine, book, film, movie, game, device, phone,
  car, carline, vehicle, hotel, room, property, store, branch, restaurant, route, line, station, flight, drug, medicine,
  instance, company, employee, person, player, team, school`;
export const THING = new RegExp(`^${any(THINGS)}(?= (?:name|title|type|description)$|s?$)`);
/** "Plan name" and "course_id". */
export const OF_A_THING = new RegExp(`^${any(THINGS)} (?:name|title|id|code)$`);
export const NAME = whole(
  "(?:(?:product|item|article|part|model|entity|full|display) ?)?(?:name|title|label), bezeichnung, nom, nombre, nome, naam",
);
export const ALIAS = whole(
  "alias, aliases, aka, also known as, (?:other|alternative|alternate|former) names?, synonyms?",
);
export const DESCRIPTION = whole("desc, (?:short |product |item )?description, summary");
export const KEY = whole(
  `(?:(?:product|item|article|part|model|entity|variant) ?)?(?:id|sku|key|code|identifier),
  (?:product|item|article|part|model) ?(?:no|nr|number), ref, reference, artikelnummer`,
);
/** Names that are whole only with their maker's, or with a first name. */
export const NEEDS_OWNER = whole("(?:model|carline|plan|tariff|last|family)(?: name)?, surname");
export const OWNER = whole("(?:make|brand|marque|division|manufacturer|carrier|provider|first|given)(?: name)?");
/** What takes place once. Its dates say when, and not how long a price holds. */
export const OCCASION = anywhere(
  "event, course, class, workshop, session, concert, show, match, tour, trip, cruise, flight, booking, order, project, venue",
);

// Columns that tell the variants of one thing apart.

export const ASPECTS = {
  size: ending("size, portion, serving"),
  colour: ending("colou?r, finish, flavou?r, material, fabric, scent"),
  option: ending(`milk, crust, topping, sauce, syrup, engine, transmission, gearbox, drive, drivetrain, fuel, processor,
    cpu, storage, memory, ram, data, view, board, bed, deductible, excess, displ, displacement, battery`),
  place: ending("region, country, market, territory, state, province, city, zone, area, currency"),
  site: whole("(?:store|branch|location|site|campus|hotel|venue|stop|station)(?: name)?"),
  origin: whole("from, origin"),
  destination: whole("to, destination"),
  payer: ending("payer, insurer, insurance, carrier, provider"),
  plan: ending("plan, tier, tariff"),
  term: ending("term, duration, contract, contract length, nights, months, stay"),
  year: whole("(?:\\w+ )?(?:year|yr|season|quarter|month|semester|period)"),
  day: ending("date, day, weekday"),
  time: ending("time"),
  other:
    ending(`variant, option, section, edition, trim, style, format, version, grade, level, class, cabin, room, cover, coverage,
    billing, cycle, customer, passenger, ticket, audience, age, age group, age band, band, gender, occupancy, guests,
    pack, weight, volume, capacity, length, width, quantity, speed, condition, channel, direction`),
};
export type Aspect = keyof typeof ASPECTS;

/** These describe a thing, and seldom name one. */
export const CLASSIFIES = ending(
  "category, type, status, group, family, department, tag, brand, vendor, mfr, maker, unit",
);

// What is worth asking.

export const PRICE = anywhere(
  "price, pricing, cost, fee, charge, rate, tariff, fare, rent, premium, msrp, rrp, tuition, apr, aer, apy, preis, prix, precio, prezzo, prijs",
);
/** A price other than the one to pay. */
export const SIDE_PRICE = anywhere("min, minimum, max, maximum, percent, percentage");
const ASKED = `size, weight, mass, height, width, length, depth, diameter, dimension, volume, vol, capacity, area, range,
  storage, memory, ram, data, bandwidth, speed, power, battery, battery life, screen, display, resolution, limit, quota,
  allowance, user, seat, guest, bed, bedroom, minute, text, deductible, excess, copay, cover, coverage, warranty,
  guarantee, term, duration, window, period, notice, date, deadline, hour, time, day, opens, closes, departure, arrival, delivery,
  shipping, available, availability, stock, discount, deposit, refund, return, cancellation, included, support, colou?r,
  material, flavou?r, ingredient, allergen, vegan, vegetarian, gluten free, calorie, kcal, energy, fat, sugar, protein, caffeine,
  sodium, salt, cholesterol, carbohydrate, carb, fibre, fiber, economy, consumption, efficiency, mpg, fe, emission, engine, displ,
  displacement, cyl, cylinder, gears, transmission, drive, fuel, fuel usage, class, category, brand, vendor, rating,
  ^type, ^product type, address, location, phone, credit, prerequisite`;
/** What customers ask about. */
export const ASKED_ABOUT = ending(ASKED);
export const NEAR_ASKED = anywhere(ASKED);

/** Says what other figures are in, which is no fact of its own. */
export const UNIT = /^.+ (?:unit|uom)$/;
/** The price before a reduction. */
export const FORMER_PRICE = anywhere("compare, old, previous, was");

export const NOTES = anywhere("note, comment, remark, url, link, image, img, photo, picture, thumbnail, e ?mail, html");
export const ID = ending("id, uuid, guid, gid, oid, handle, slug, permalink, hash, checksum, etag, index, idx, pk, fk");
export const CODE = ending(
  "code, cd, sku, ean, gtin, upc, barcode, mpn, asin, serial, serial number, ref, modifier, code \\d+ type",
);
/** Codes that people do ask for. */
export const PUBLIC_CODE = anywhere(
  "post, postal, zip, dial, dialling, dialing, calling, area, country, currency, iata, iso, dress, promo, course",
);
export const SYSTEM = new RegExp(
  [
    anywhere(`seo, meta, metafield, utm, adwords, inventory policy, inventory tracker, inventory management, inventory qty, inventory quantity, fulfill?ment,
      requires shipping, taxable, tax class, tax status, sort order, display order, menu order, timestamp, import batch, reorder level, reorder point, units on order,
      last (?:updated|modified|synced|edited), (?:created|updated|modified|deleted|synced|published) (?:at|by|on|date),
      date (?:created|modified|added|updated)`).source,
    whole(`(?:is )?(?:published|active|enabled|visible|deleted|archived|featured|hidden|synced|suppressed|draft),
      created, updated, modified, visibility.*, sort, row, row (?:no|number), revision, unnamed.*, tags?`).source,
  ].join("|"),
);
/** The steps by which a published figure was reached. */
export const WORKINGS = new RegExp(
  `${
    anywhere(`unadj, unadjusted, unrd, unrounded, raw, calc, calculated, recalc, uncorrected, coefficient, coef, std dev,
      stddev, percentile, median, methodology, algorithm, approach, test group, test number, dataset, sample size, batch,
      of measurement, descriptor`).source
  }|^count(?: |$)`,
);
