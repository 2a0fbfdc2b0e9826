export interface Words {
  [key: string]: string | Words
}

/** The keys of `english` with other texts, which come in the keys' order. This runs in the browser. */
export function withTexts(english: Words, texts: Iterator<string>): Words {
  return Object.fromEntries(
    Object.entries(english).map(([key, words]) => [
      key,
      typeof words === 'string' ? texts.next().value : withTexts(words, texts),
    ]),
  )
}
