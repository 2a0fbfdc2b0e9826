/** Which of a text's spaces only lay it out. */

export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`

/** A line can break on either side of such a character or its punctuation, so a space there parts nothing. */
const BREAKS_ANYWHERE = String.raw`[${UNSPACED}\u3001-\u303F\uFF01-\uFF65]`
const STARTS_UNSPACED = new RegExp(`^${BREAKS_ANYWHERE}`, 'u')
const LOOSE_SPACE = new RegExp(` (?=${BREAKS_ANYWHERE})|(?<=${BREAKS_ANYWHERE}) `, 'gu')
const LOOSE_BREAK = new RegExp(`\n(?=${BREAKS_ANYWHERE})|(?<=${BREAKS_ANYWHERE})\n`, 'gu')

/** A line break in a quote, with the marks that carry the quote on. */
export const QUOTED_BREAK = /(\n[ \t]*>[ \t>]*)/g

export const unquoted = (text: string): string => text.replace(QUOTED_BREAK, '\n')

export const isUnspaced = (word: string): boolean => STARTS_UNSPACED.test(word)

/** Prose however it is wrapped and spaced. Spaces count in inline code, unless a line breaks there. */
export function unwrapped(text: string): string {
  const inProse = (part: string) => part.replace(/\s+/g, ' ').replace(LOOSE_SPACE, '')
  const inCode = (part: string) =>
    part
      .replace(/\s+/g, spaces => (spaces.includes('\n') ? '\n' : spaces))
      .replace(LOOSE_BREAK, '')
      .replaceAll('\n', ' ')
  return unquoted(text)
    .split('`')
    .map((part, index) => (index % 2 ? inCode(part) : inProse(part)))
    .join('`')
}
