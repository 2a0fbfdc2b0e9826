/**
 * This file holds what a model reads in place of the content that compaction hid. DSH's own notices are in English too.
 */

/** Every notice starts with this, which is also how hidden content is told from the rest. */
export const NOTICE = '[compacted'

export const BARE_NOTICE = `${NOTICE}]`

export const noticeFor = (what: string, id: string, recallTool: string): string =>
  `${NOTICE}: ${what}. ${recallTool} id: ${id}]`

/** This is what a notice says of the content that it stands for. */
export const HIDDEN = {
  repeated: 'the same call was made again later',
  outdated: 'the file was changed later',
  bulky: (chars: number): string => `${chars} characters of output hidden`,
  middle: 'the middle is hidden',
  wholeFile: 'all that was read of this file is hidden',
  shortened: 'shortened',
}

/** These are the pieces of the message that stands in for folded call groups. */
export const FOLD_WORDING = {
  heading: (recallTool: string): string => `${NOTICE}: your work; ${recallTool} ids]\n`,
  failed: ' (failed)',
  failedWith: (error: string): string => ` (failed: ${error})`,
  group: (id: string, calls: { text: string; count: number }[]): string =>
    `[${id}: ${calls.map(({ text, count }) => (count > 1 ? `${text} ×${count}` : text)).join('; ')}]`,
}
