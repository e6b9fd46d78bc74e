/** The words that give a number its meaning, in the languages that investors most often ask for. */

/** A pattern for any of these words, which are themselves patterns, separated by spaces. */
const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", "[ -]")})`;

/** Scripts that put spaces between words, where a word must end before it counts. */
export const LETTER = "[A-Za-zÀ-ÖØ-öø-ɏА-яЁё]";
const END = `(?!${LETTER})`;
const START = `(?<!${LETTER})`;

/** The P of "8 P/E" is not pence, nor the M of "3 M&A deals" a million. */
const ABBREVIATION = "p/[ebs]\\b|\\p{L}&";

const starting = (words: string) =>
  new RegExp(`^[ -]?(?!${ABBREVIATION})${anyOf(words)}(?:(?<!${LETTER})|${END})`, "iu");
const ending = (words: string, then = "") => new RegExp(`(?:${START}|${END})${anyOf(words)}${then} ?$`, "iu");

/** Longer words come first, so that "mil millones" is not read as "mil". */
export const SCALES: readonly (readonly [RegExp, number])[] = [
  [
    starting(`lakh_crores? लाख_करोड़ trillions? tn trn t billionen bio\\.? billón billones trilh\\p{L}+
      trilyon triliun biljoen трлн триллион\\p{L}* تريليون 万亿 萬億 兆 조`),
    1e12,
  ],
  [starting("千億 千亿 천억"), 1e11],
  [starting("百億 百亿"), 1e10],
  [
    starting(`billions? bn bln b mil_millones mil_milhões milliard\\p{L}* miliard\\p{L}* miljard\\p{L}* mrd mds? mld
      bilh\\p{L}+ bi milyar miliar млрд миллиард\\p{L}* مليار अरब 十億 十亿`),
    1e9,
  ],
  [starting("億 亿 억"), 1e8],
  [starting("crores? cr करोड़ 千万 千萬 천만"), 1e7],
  [
    starting(`million\\p{L}* mill[oó]n(?:es)? milh\\p{L}+ milion\\p{L}* miljo\\p{L}+ milyon juta mio mln mn mm m
      млн миллион\\p{L}* مليون 百万 百萬 백만`),
    1e6,
  ],
  [starting("lakhs? lacs? लाख"), 1e5],
  [starting("万 萬 만"), 1e4],
  [starting("thousand k tausend tsd mille mila mil duizend bin ribu tys тыс\\p{L}* ألف हज़ार 千 천"), 1e3],
];

export const PERCENT = starting(`% percent(?:age)? per_cent pct pp ppts? prozent\\p{L}* pour_cent por_ciento
  por_cento per_cento procent\\p{L}* persen процент\\p{L}* प्रतिशत パーセント 퍼센트 个百分点`);
export const BASIS_POINTS = starting("bps? basis_points? basispunkte?n?");
export const MULTIPLE = starting("x × times fach\\p{L}* mal fois veces vezes volte раза? 倍 배");
export const MINOR_UNIT = starting("p pence penny gbx zac cents? agorot ペンス 便士");
export const MINOR_UNIT_BEFORE = /(?:GBp|GBX|ZAc|ILA) ?[-+]?$/;
export const CURRENCY_AFTER = starting(`\\p{Sc} (?:de_)?(?:dollars? euros? d[oó]lares) pounds? pfund yen yuan
  rupees? francs? kr zł 円 元 美元 港元 英镑 ドル ポンド 원`);
export const CURRENCY_BEFORE = ending("\\p{Sc} rs\\.? rp rm rmb", " ?[-+]?");

const MONTH = `${START}${anyOf(`jan(?:uary|uar|vier|eiro)? feb(?:ruary|ruar|rero|braio)? mar(?:ch|s|zo|ço)?
  apr(?:il|ile)? may ma[iy]o? jun(?:e|i|io|ho)? jul(?:y|i|io|ho)? aug(?:ust)? sep(?:t|tember|tembre|tiembre)?
  o[ck]t(?:ober|obre|ubre)? nov(?:ember|embre|iembre|embro)? d[eé][cz](?:ember|embre|embro)? märz février avril
  juin juillet août enero abril agosto diciembre fevereiro setembro outubro gennaio maggio giugno luglio settembre
  ottobre dicembre januari februari maart mei ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım
  aralık (?:январ|феврал|апрел|ма|июн|июл|сентябр|октябр|ноябр|декабр)я марта августа`)}${END}`;

const PERIOD =
  anyOf(`(?:(?:trading|calendar|business)_)?(?:days?|sessions?|weeks?|months?|quarters?|years?)${END}
  (?:periods?|hours?|wks?|mos?|mths?|yrs?|dma|sma|ema|ma|jours?|séances?|semaines?|mois|ans|d[ií]as?|sesiones|semanas?|mes(?:es|i)?|a[ñn]os?)${END}
  (?:giorni|sedute|settimane|anni|dagen|daags\\p{L}*|weken|maanden|jaar|dni\\p{L}*|hari|bulan|tahun|ay|aylık)${END}
  (?:handels)?tag täg woche wöch monat jahr jähr sitzung gün hafta yıl дн[еяи] недел месяц лет${END} год
  दिन महीन يوم أسبوع شهر 日 天 週 周 [かヶカ个個]?月 年 営業日 个交易日 일 주 개월 월 년`);

const DAY = "(?:[12]\\d|3[01]|0?[1-9])";
/** The lengths in which averages and returns are usually listed, as in "20-, 50- and 200-day". */
const WINDOW = "(?:200|100|90|60|52|50|30|26|20|14|12|10|[1-9])";
const AND = "(?:-?(?:,| ?[/、–-]|,? (?:and|or|to|und|et|y|e|и)) ?|[と和])";
const NO_UNIT = "(?![.,]?\\d| ?%)";

/** Numerals that are no quantity: dates, times, periods and an indicator's settings. */
export const NOT_FIGURES = new RegExp(
  `(?=\\d)(?<!\\d[.,]?)(?:${[
    "\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?(?!\\d)",
    "\\d\\d?[-/.]\\d\\d?[-/.](?:19|20)\\d\\d(?!\\d)",
    `(?:19|20)\\d\\d[-/–]\\d\\d${NO_UNIT}`,
    "\\d\\d?:\\d\\d(?!\\d)",
    `(?:${DAY}[-–])?${DAY}(?:st|nd|rd|th|er|\\.)? (?:of |de )?${MONTH}`,
    `(?:${WINDOW}${AND})*\\d{1,4}[ -]?${PERIOD}`,
    `(?:${WINDOW}/)+${WINDOW}${NO_UNIT}`,
    `(?<=${MONTH}\\.? )${DAY}${NO_UNIT}`,
    `(?<=(?:SMA|EMA|DMA|MACD)s?[ (-]{1,2})(?:${WINDOW}${AND})*${WINDOW}${NO_UNIT}`,
    `(?<=\\b(?:[QH][1-4]|[FC]Y) ?')\\d\\d${NO_UNIT}`,
    `(?<=\\b[FC]Y ?)\\d\\d[-/–]\\d\\d${NO_UNIT}`,
    `(?<=(?:RSI|ATR)[ (-]{1,2})14${NO_UNIT}`,
  ].join("|")})`,
  "giu",
);

/** What joins the two ends of a range, of which only the second may carry the unit. */
export const RANGE = /^ ?(?:[-–—~〜]|to|and|bis|und|à|et|a|y|e|から|至|到) ?$/iu;

const SOFTENER = "(?: (?:the|a))?(?: ?(?:\\p{Sc}|[A-Z]{3}))? ?[-+]?";
export const MORE_THAN = ending(
  `over above more_than greater_than higher_than north_of in_excess_of upwards?_of at_least exceeds? exceeding
  tops? topping > über gut mehr_als mindestens plus_de más_de mais_de oltre più_di более свыше 超过 高于 大于`,
  SOFTENER,
);
export const LESS_THAN = ending(
  `under below sub less_than lower_than south_of shy_of short_of at_most approaching nearly almost within < unter
  knapp fast nahezu beinahe weniger_als moins_de près_de presque menos_de casi quase quasi почти менее 近 低于 不到`,
  SOFTENER,
);
export const ROUGHLY = ending(
  `about around roughly approximately approx\\.? c\\. close_to some near ~ ≈ etwa rund ungefähr ca\\. environ unos
  cerca_de aproximadamente circa около примерно 約 约 およそ 약`,
  SOFTENER,
);

/** The same three where they follow the figure and its unit, as in "6%+" and "6%超". */
const trailing = (words: string) =>
  new RegExp(`^(?:[%x×倍배]|[万億兆亿]?(?:円|ドル|元)?) ?${anyOf(words)}`, "iu");
export const OR_MORE = trailing("(?<!\\s)\\+ or_more 超 以上 台 強 余 を超 を上回 이상 대");
export const OR_LESS = trailing("or_less 未満 以下 弱 近[いく] 割れ を下回 미만 이하");
export const OR_SO = trailing("or_so 程度 前後 ほど 左右 정도");

const BY = "(?: by)?(?: (?:about|around|roughly|nearly|over|just|only))?";
export const ROSE = ending("rose grew gained climbed increased up risen grown stieg", BY);
export const FELL = ending("fell shrank dropped declined decreased down fallen lost sank fiel", BY);

/** A number that follows one of these is that measure's value, however small or round. */
export const MEASURE = ending(
  `p/[ebs] pe peg ebitda d/e ratio rsi atr macd beta roe roa eps score cover price close support resistance
  target stop entry kgv kurs per 株価`,
  "(?: ?\\(?\\d*\\))?(?: (?:of|is|at|was|just|only|von|de)|[:=は]){0,3}",
);

/** The same for a number that comes first, as in "a 9 P/E". */
export const MEASURE_AFTER = /^ (?:P\/[EBS]|PEG?|RSI)\b/;

/** Indices and the like, whose names end in a number even at the start of a sentence. */
export const NUMBERED_NAME = ending(
  "s&p ftse nikkei nifty cac dax stoxx russell asx csi ibex section rule article form 日経 日経平均 沪深",
);
