/** This file says how the parts of a message to a model are put together. */
export const SEPARATOR = '\n\n'

export function join(...parts: (string | undefined)[]): string {
  return parts.filter(part => part !== undefined).join(SEPARATOR)
}

/** Quotes text verbatim between fences that it cannot close, since they are longer than any run of quotes in it. */
export function enclose(lead: string, body: string): string {
  const longest = (body.match(/"{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '"'.repeat(longest + 1)
  return `${lead}\n${fence}\n${body}\n${fence}`
}
