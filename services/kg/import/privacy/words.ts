// What marks a column or a value as private. Headings are compared in lower case, as words without punctuation.

const list = (text: string): string[] => text.trim().split(/\s*,\s*/);

/** A heading is private if it contains one of these anywhere. */
export const MARKS = list(`
  confidential, internal, nda, do not publish, do not share, do not send, do not disclose, don t publish, don t share,
  not for publication, not public, staff only, embargo, embargoed, unpublished, vertraulich, confidentiel, confidencial`);

/** Private at the end of a heading: "Admin password" is, and "Password length" is not. */
export const ENDINGS = {
  secret: list(`
    password, passwd, pwd, passphrase, passcode, secret, credential, connection string, api key, apikey, access key,
    secret key, private key, license key, licence key, product key, activation key, encryption key, ssh key, wifi key,
    api token, access token, auth token, bearer token, refresh token, session token, admin pin, door code, alarm code,
    access code, recovery code, passwort, kennwort, mot de passe, contraseña, senha, wachtwoord, hasło, пароль, 密码`),
  commercial: list(`
    cost price, purchase price, purchase cost, purchasing price, buy price, buying price, wholesale price, wholesale cost,
    trade price, dealer price, dealer cost, supplier price, supplier cost, vendor cost, landed cost, our cost, floor price,
    cost per item, cost of goods, cost of goods sold, cogs, margin, markup, mark up, supplier, einkaufspreis, marge,
    lieferant, prix d achat, fournisseur, precio de coste, margen, proveedor`),
  personal: list(`
    salary, ssn, social security, national insurance, national id, passport, iban, bank account, credit card, card number,
    cvv, home address, personal address, private address, emergency contact, next of kin, gehalt, salaire`),
};

/** May follow an ending: "Supplier name", "Margin pct". */
export const SUFFIXES = list(
  "name, id, code, no, number, hash, value, amount, pct, percent, percentage, eur, usd, gbp, net, per unit",
);

/** Private only as the whole heading. */
export const WHOLE = { secret: list("token, pin, pass, pw") };

/** Next to a price column these mean the seller's cost, which is private. Without one they mean the price. */
export const COSTS = list("cost, unit cost, item cost, product cost, average cost, standard cost, profit");

/** Public, although they hold a word above. */
export const PUBLIC = list(`
  internal storage, internal memory, internal diameter, internal dimension, internal width, internal height,
  internal depth, internal length, internal volume, internal capacity, internal battery, internal combustion,
  internal resistance, internal medicine, internal speaker, internal antenna, victory margin, winning margin, vote margin,
  page margin, error margin, leaf margin`);

/** A column of these is private when its cells are long numbers. It could also hold the names of phones. */
export const PHONES = list("phone, telephone, tel, mobile, cell, fax, whatsapp, contact, telefon, téléphone, teléfono");

/** Headings whose phone numbers are public. */
export const PUBLIC_LINES = list("support, customer service, hotline, helpline, store, shop, branch, agency, booking");

/** A row is excluded if it has a yes under one of these, or a no under one of `PUBLISH_FLAGS`. */
export const WITHHOLD_FLAGS = list(`
  do not publish, do not share, do not send, do not disclose, don t publish, don t share, not for publication, not public,
  confidential, internal only, internal use only, staff only, embargo, embargoed, under embargo, unpublished, hidden`);
export const PUBLISH_FLAGS = list("publish, published, ok to publish, publishable");

export const VALUES = {
  secret: [
    /\b(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|whsec_|AIza)(?=[\w-]{0,40}\d)[\w-]{16}/,
    /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
    /\beyJ[\w-]{8,200}\.eyJ/,
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
    /:\/\/[^\s:/@]{0,64}:[^\s/@]{1,128}@/,
    /^\$(?:2[aby]|argon2\w{0,2})\$/,
    /\b(?:[Pp]assword|[Pp]wd|[Ss]ecret|[Tt]oken)=\S{4}|\b[Pp]assword: ?(?=\S{0,30}\d)\S{6}/,
  ],
  contact: [
    /[\p{L}\d]@[\p{L}\d-]{2,63}(?:\.[\p{L}\d-]{1,63}){0,4}\.(?!png|jpg)\p{Ll}{2}/u,
    /(?<![\w+])\+(?!\d+\.\d+$|\d{4,}-\d\d-\d\d|\d{1,3}(?: 000)+$)[1-9](?:[ ().-]{0,2}\d){9,14}(?![\d.,])/,
    /(?<![\w-])(?:\(\d{3}\) ?|\d{3}[-.])\d{3}[-.]\d{4}(?![\w-])/,
    /(?<![\w-])07\d{3} \d{3} ?\d{3}(?!\w)/,
  ],
  personal: [
    /^\d{3}-\d\d-\d{4}$/,
    /^[3-6]\d{3}(?:[ -]\d{4}){3}$/,
    /^[A-Z]{2}\d\d(?: [A-Z\d]{4}){3,7}(?: [A-Z\d]{1,3})?$/,
  ],
};
