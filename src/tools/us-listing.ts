/** A US listing's common stock, in Yahoo's spelling: not a preferred share, warrant, index or currency pair. */
export function isUsShare(symbol: string): boolean {
  return /^[A-Z]{1,5}(-[ABCV])?$/.test(symbol);
}
