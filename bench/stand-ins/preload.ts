/** For `node --import`: puts the stand-ins behind the global `fetch` of an unchanged program. */
import { standInNetwork } from "./network.js";

globalThis.fetch = standInNetwork().fetch;
