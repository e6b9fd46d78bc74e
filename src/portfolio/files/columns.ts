/** The titles that each column goes by, best first, as `keyOf` spells them. */
const TITLES = {
  ticker:
    "ticker symbol tickersymbol symbolcusip stocksymbol yahooticker tickers symbols code instrument stock symbole simbolo symbool",
  shares:
    "shares quantity qty qtyquantity units noofshares numberofshares sharesheld sharecount position stuck stuckzahl anzahl quantite cantidad quantita quantidade aantal antal",
  purchasePrice:
    "purchaseprice averagecostbasis averagecost avgcost costpershare costshare averageprice avgprice pricepaid buyprice costprice kaufpreis kaufkurs einstandskurs prixdachat pru preciodecompra prezzodiacquisto aankoopprijs",
  cost: "costbasis costbasistotal totalcost bookcost",
  price: "price lastprice currentprice",
  value: "marketvalue mktvalmarketvalue currentvalue endingvalue value amount",
  currency: "currency ccy currencycode wahrung devise divisa moneda valuta moeda",
  description: "description name",
  kind: "transactiontype securitytype assettype assetclass type",
} as const;

export type Field = keyof typeof TITLES;

/** Where each field is in a row. */
export type Columns = Partial<Record<Field, number>>;

/** A title without its case, accents, spacing or punctuation. */
export function keyOf(title: string): string {
  return title
    .slice(0, 80)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z]/g, "");
}

/** Not "Total SA" or "Total System Services", which are companies. */
const TOTAL =
  /^((\w+ )?(sub ?-?)?totals?( (of|for) .*|( (market|account|portfolio|holdings|positions|value|cost))*)|sum(me)?|gesamt|totaal|totale):?$/i;

const FIELDS = Object.entries(TITLES).map(([field, titles]) => [field, titles.split(" ")] as const);

export function columnsOf(header: readonly string[]): Columns {
  const keys = header.map(keyOf);
  return Object.fromEntries(
    FIELDS.flatMap(([field, titles]) => {
      const title = titles.find((one) => keys.includes(one));
      return title ? [[field, keys.indexOf(title)]] : [];
    }),
  );
}

/** Yahoo's portfolio export, which has a row for each lot and prices as the exchange quotes them. */
export function isYahooHeader(header: readonly string[]): boolean {
  const keys = header.map(keyOf);
  return ["symbol", "tradedate", "purchaseprice", "quantity"].every((key) => keys.includes(key));
}

const FOREIGN_EVENT = /^(typ|tipo|aktion|sens|kaufverkauf)$|^(transa[ck]ti[oe]|opera[tcz]ion|operacao)/;

/** A history of trades has a date, and something that only an event has. */
export function isTransactionsHeader(header: readonly string[]): boolean {
  const keys = header.map(keyOf);
  return (
    !isYahooHeader(header) &&
    keys.some((key) => /dat(e|um)|^(time|data$|dato$|fecha)/.test(key)) &&
    keys.some(
      (key) =>
        /^(action|buysell|side|trans(action)?(type|code)?|settle(ment)?date|orderid)$/.test(key) ||
        FOREIGN_EVENT.test(key),
    )
  );
}

/** The label of a row that adds up others. */
export function isTotal(label: string): boolean {
  return TOTAL.test(label) && label !== "SUM";
}

/** The label of a cash balance: "Cash", "Cash (EUR)", "USD cash", or a broker's words for it. */
export function isCash(label: string): boolean {
  return /^(([a-z]{3} )?cash([ :(]+[a-z]{3}\)?| balance| (&|and) .+)?|pending activity|[a-z]+\*\*|\$\$cash)[.:]?$/i.test(
    label,
  );
}
