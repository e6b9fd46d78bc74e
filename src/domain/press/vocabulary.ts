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
  chemical chemicals communications construction cruises electric electronics energy engineering
  enterprises entertainment estate finance financial foods gas health healthcare heavy industrial industries
  insurance international laboratories life logistics materials media medical minerals mining motor motors
  network networks oil petroleum pharma pharmaceutical pharmaceuticals platforms power properties resources
  retail robotics securities semiconductor services software solutions steel stores systems technologies
  technology telecom therapeutics tool tools wholesale worldwide
`);

/** Everyday words, places and the names of business families: alone, none of them points to one company. */
export const AMBIGUOUS = wordSet(`
  admiral advance advanced affirm all alliance ally alphabet apex apple applied arm atlas ball bell best big
  block booking box butterfly care carnival carrier cat central centre century champion charter citizens
  city clear coach coherent compass continental core crown delta digital discover discovery dollar dover dow
  eagle eastern elastic empire energy enterprise equity evolution express fast first flex flutter focus ford
  fortune fox freedom frontier future gap general global gold grab great green harmony heritage home horizon
  host idea key legacy liberty light live lucid man marathon match meta micro monday monster mosaic national
  nationwide new news next nice noble northern now on one open orange pearl phoenix pioneer plug pool post
  premier prime principal progressive public quantum reach real regions republic rocket root royal sage sea
  shell shift six sky snap southern spirit spot square standard star state strategy summit sun sunrise super
  tapestry target team toast total trade travelers union united unity universal upstart vale visa vital
  waters west western wise world zoom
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
