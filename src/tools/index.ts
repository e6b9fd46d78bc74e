/** `stock-council/tools`: the data sources, each by itself and as a LangChain tool. */

export type { Source } from "../domain/contracts/source.js";
export { eodhd } from "./eodhd/source.js";
export { finnhub } from "./finnhub/source.js";
export { googleNews } from "./google-news.js";
export { councilTools, sourceTool, type ToolOptions } from "./langchain.js";
export { sec } from "./sec/source.js";
export { defaultSources } from "./sources.js";
export { stocktwits } from "./stocktwits.js";
export { tavily } from "./tavily.js";
export { wikimedia } from "./wikimedia.js";
export { yahoo } from "./yahoo/source.js";
