function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The JSON in a reply, bare or amid a fence, prose or a `<think>` block; `undefined` when there is none. */
export function parseReply(reply: string): unknown {
  const whole = parse(reply);
  if (whole !== undefined) return whole;
  const answer = reply.split("</think>").at(-1) ?? "";
  const braced = (text: string) => parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  return braced(answer.split("```")[1] ?? "") ?? braced(answer);
}
