import type { Analysis } from "../../domain/analysis.js";
import { counted } from "../../domain/format.js";
import { hasNoVerdict } from "../../domain/lacks.js";
import { list, paragraph, section } from "../blocks.js";
import type { Block, Document, Section, Text } from "../document.js";
import { keyFigures, meritsText, nextResultsText } from "./figures.js";
import { frameOf } from "./frame.js";
import { orderBlocks } from "./order.js";
import { peerBlocks, peersText } from "./peers.js";
import { positionSection } from "./position.js";
import { readingSections } from "./reading.js";
import { barriersOf, reasonOf, sidesOf } from "./reasons.js";
import { Said } from "./said.js";
import { panelBlocks, schoolSections, warningSection } from "./schools.js";
import { expenseOf, seatBlocks, seatTitle, struckText } from "./seats.js";
import { fitBlocks, gapsOf, gapsOn, gapText, overridesOf } from "./summary.js";
import { assumptionsText, brokersText, caseBlocks, valueText } from "./value.js";
import { cited } from "./wording.js";
import { yearsTable } from "./years.js";

const GAPS_SHOWN = 2;
const POINTS_SHOWN = 2;
/** Red flags come first among these, and warnings last. */
const MOST_AGAINST = 4;

/** One point needs no bullet. */
function points(items: readonly Text[]): Block {
  return items.length === 1 ? paragraph(items[0] ?? "") : list(items);
}

/** The first points, and how many are left for `--verbose`. */
function firstOf(all: readonly Text[], most = all.length): Block {
  const items = all.slice(0, most);
  const more = { text: ` (${all.length - most} more with --verbose)`, tone: "muted" } as const;
  if (all.length > most) items.push([items.pop() ?? "", more].flat());
  return points(items);
}

/** A section whose tables may stand beside its title, as its prose does. */
const compact = (title: string, ...blocks: Section["blocks"]): Section => ({ title, blocks, compact: true });

function gapSection(analysis: Analysis, said: Said, verbose: boolean): Section {
  const gaps = gapsOf(analysis, said);
  const items = gaps.map((gap) => gapText({ ...gap, reason: said.once(gap.reason) }));
  const most = gaps[GAPS_SHOWN]?.serious ? GAPS_SHOWN + 1 : GAPS_SHOWN;
  return section("Gaps", firstOf(items, verbose ? undefined : most));
}

function struckBlocks({ turns }: Analysis): Block[] {
  const struck = turns.flatMap((turn) => turn.struck);
  if (!struck[0]) return [];
  const count = `${counted(struck.length, "claim")} failed the check against the facts and counted for nothing`;
  return [paragraph([`${count}${struck.length > 1 ? ", such as" : ""}: `, ...struckText(struck[0])])];
}

/** The verdict, its reason and what an investor needs beside them. `verbose` adds every table, seat and gap. */
export function briefOf(analysis: Analysis, verbose: boolean): Document {
  const { decision, turns, facts } = analysis;
  const said = new Said(analysis.turns);
  const why = section("Why", paragraph(reasonOf(analysis, said)));
  // Its point stands by the verdict, and not again under a side.
  said.claims([analysis.contrarian ?? undefined]);
  const event = section(
    "Event",
    paragraph({ text: said.once(gapsOn(analysis, "market.event")), tone: "warn" }),
  );
  const order = section("Order", ...orderBlocks(analysis));
  const position = positionSection(analysis, said);
  const figures = section("Figures", { type: "figures", figures: keyFigures(analysis) });
  const struck = section("Struck", ...struckBlocks(analysis));
  if (hasNoVerdict(analysis)) {
    const barriers = section("Also", points(said.claims(barriersOf(analysis)).map(cited)));
    return {
      ...frameOf(analysis),
      sections: [why, event, position, barriers, order, figures, gapSection(analysis, said, verbose), struck],
    };
  }
  // Said first, so that it stands under its own title even when a seat argues from it.
  const unseen = section("Not seen", paragraph(said.once(gapsOn(analysis, "company.kind"))));
  const sides = sidesOf(analysis, said, POINTS_SHOWN);
  const sections: Section[] = [
    why,
    warningSection(analysis),
    event,
    section("Would change", points(said.claims(decision.wouldChange).map(cited))),
    order,
    position,
    section("Overrides", points(overridesOf(analysis, said))),
    section("For", points(sides.for)),
    section("Against", firstOf(sides.against, verbose ? undefined : MOST_AGAINST)),
    section("Also", points(sides.also)),
    ...readingSections(analysis, said, verbose),
    section("Merits", paragraph(meritsText(analysis))),
    section("Schools", ...panelBlocks(analysis, verbose ? "below" : "shown with --verbose")),
    section("Thesis", ...fitBlocks(analysis, said)),
    compact("Accounts", yearsTable(facts, { brief: !verbose })),
    figures,
    compact(
      "Value",
      paragraph(valueText(analysis, said)),
      ...(verbose ? caseBlocks(analysis) : [paragraph(assumptionsText(analysis))]),
    ),
    compact("Peers", ...(verbose ? peerBlocks(analysis, said) : [paragraph(peersText(analysis, said))])),
    section("Brokers", paragraph(brokersText(analysis))),
    section("Calendar", facts["news.nextResults"] && paragraph(nextResultsText(analysis))),
    unseen,
    gapSection(analysis, said, verbose),
  ];
  const rest = verbose
    ? [
        ...schoolSections(analysis),
        ...turns
          .filter(({ role }) => role !== "school")
          .map((turn) => section(`${seatTitle(turn)} (${expenseOf(turn)})`, ...seatBlocks(turn, said))),
      ]
    : [struck];
  return { ...frameOf(analysis), sections: [...sections, ...rest] };
}
