/** Joins those that are there. A Chinese full stop is wide, and takes no space after it. */
export function joinSentences(sentences: (string | false | undefined)[]): string {
  return sentences
    .filter(sentence => typeof sentence === 'string')
    .reduce((text, sentence) => (text === '' || text.endsWith('。') ? text + sentence : `${text} ${sentence}`), '')
}
