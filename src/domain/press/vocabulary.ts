/** The word lists behind telling a company's name from ordinary language. All are in lower case. */

const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Endings that the press leaves off a name, spelt without their dots. */
export const LEGAL_FORMS = wordSet(`
  inc incorporated corp corporation co company companies ltd limited plc llc lp sa sab cv se ag kgaa nv bv spa
  ab publ asa as oyj abp tbk persero bhd berhad pcl public holding holdings group groupe adr com and de
  aktiengesellschaft societe anonyme europeenne anonim ortakligi sirketi tas
`);

/** Words that say what a company does. They follow its own name, and tell it from its sister companies. */
export const TRADES = wordSet(`
  air airlines airways auto automotive bancorp bank banking beverages biosciences brands capital cement
  chemical chemicals communications construction consultancy cruises electric electronics energy engineering
  enterprises entertainment estate finance financial foods gas health healthcare heavy industrial industries
  insurance international laboratories life logistics materials media medical minerals mining motor motors
  network networks oil petroleum pharma pharmaceutical pharmaceuticals platforms power properties resources
  retail robotics securities semiconductor services software solutions steel stores systems technologies
  technology telecom therapeutics tool tools wholesale worldwide
`);

/** Everyday words, places and the names of business families: alone, none of them points to one company. */
export const AMBIGUOUS = wordSet(`
  advanced affirm all alliance alphabet ally apple applied arm ball best big block booking box butterfly
  carnival carrier cat central charter city coach compass continental core crown delta digital discover
  discovery dollar dow eagle energy equity express fast first focus ford fortune fox frontier future gap
  general global gold grab great green home host idea key live lucid match meta micro monster national new next
  nice now on one open orange pool post premier prime progressive public quantum real root royal sage sea shell
  six sky snap spirit spot square standard star strategy sun super target toast total travelers union united
  unity universal vale visa waters west western eastern northern southern zoom
  america american asia australian british canadian china deutsche european hong india indian japan korea
  nippon pacific shanghai singapore swiss taiwan texas tokyo banco
  adani bajaj birla godrej hyundai jardine lotte mahindra mitsubishi mitsui sumitomo swire tata
`);

/** What follows a word when it stands for a company: "Apple's", "Target shares", "Shell cuts". */
export const COMPANY_CUES = wordSet(`
  s stock stocks shares shareholders earnings results profit revenue sales dividend buyback ceo cfo q1 q2 q3 q4
  says said reports announces posts beats misses cuts raises lifts warns plans agrees launches unveils buys
  sells wins faces calls puts
`);
