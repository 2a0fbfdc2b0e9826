/** The numbering at the start of a title: "3.", "Step 3:", "第三阶段", "P0". */

const STAGE_WORDS =
  'phase|stage|milestone|chunk|part|sprint|wave|iteration|batch|slice|workstream|track|round|week|day|pr' +
  '|阶段|階段|里程碑|部分|批次|迭代|期|轮|批|周|天'
const STEP_WORDS = 'step|task|commit|步骤|步驟|任务|任務|步'
const UNIT = `${STAGE_WORDS}|${STEP_WORDS}`
const STAGE = new RegExp(`^(?:${STAGE_WORDS})$`)
const STEP = new RegExp(`^(?:${STEP_WORDS})$`)

const HAN = '[零一二三四五六七八九十]{1,3}'
const SPELLED = 'zero|one|two|three|four|five|six|seven|eight|nine|ten'
const DIGITS = String.raw`\d{1,5}(?:\.\d{1,3}){0,3}`

/** Emphasis, emoji, brackets and a checkbox may come before the label. */
const LEAD = String.raw`^(?<lead>(?:\[[ x~-]\]|[^\p{L}\p{N}]){0,12}?)`
const FORMS = [
  String.raw`第\s?(?<number>${DIGITS}|${HAN})\s?个?(?<word>${UNIT})`,
  String.raw`(?<word>${UNIT})[\s#-]{0,2}(?<number>[a-z]?${DIGITS}[a-z]?|${HAN}|(?<=\s)(?:${SPELLED}|[ivx]{2,4}|[a-z](?!\s\p{L})))(?![a-z\d])`,
  String.raw`(?<word>)(?<number>\d{1,3}(?:\.\d{1,3}){1,3}(?![\d.]*[a-z%])|\d{1,5}(?=[.)、）．:：](?!\d)|\uFE0F?\u20E3)|${HAN}(?=[、.．)）])|[a-z](?=[.)]\s)|[①-⑳])`,
  String.raw`(?<word>[a-z]{1,15}|\p{sc=Han}{1,4}?)[\s#-]{0,2}(?<number>\d{1,2}|${HAN})(?=\s?[:：—–]|[.)、]\s|\s-\s)`,
  String.raw`(?<word>[a-z])(?<number>\d{1,2})(?=\s|$)`,
].map(form => new RegExp(LEAD + form, 'diu'))

/** Spares most titles the forms above. */
const MAY_BE_LABELLED = /[\da-z零一二三四五六七八九十①-⑳]/i

export interface Label {
  /** A `stage` holds steps; `named` is any other word, as in "Package 2:"; `bare` has none. */
  kind: 'stage' | 'step' | 'named' | 'bare'
  /** In lower case. */
  word: string
  /** As written but for full-width digits, and where. */
  number: string
  numberAt: number
  /** Where the label ends. */
  end: number
}

export function labelOf(title: string): Label | undefined {
  const start = title.slice(0, 64).replace(/[０-９]|(?<=[\d０-９])．(?=[\d０-９])/g, wide => wide.normalize('NFKC'))
  if (!MAY_BE_LABELLED.test(start)) return undefined
  for (const form of FORMS) {
    const match = form.exec(start)
    if (!match) continue
    const word = match.groups!.word!.toLowerCase()
    const kind = STAGE.test(word) ? 'stage' : STEP.test(word) ? 'step' : word ? 'named' : 'bare'
    return {
      kind,
      word,
      number: match.groups!.number!,
      numberAt: match.indices!.groups!.number![0],
      end: match[0].length,
    }
  }
  return undefined
}

const HAN_DIGITS = '零一二三四五六七八九'
const ROMAN = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix', 'x', 'xi', 'xii']

/** "3" for "03", "three", "III", "三" and "③". A letter, or a number such as "2b", stays as it is. */
export function inDigits(number: string): string {
  const written = number.toLowerCase().normalize('NFKC')
  const [, tens, ones] = /^(.?)十(.?)$/.exec(written) ?? []
  if (tens !== undefined) return `${10 * HAN_DIGITS.indexOf(tens || '一') + HAN_DIGITS.indexOf(ones || '零')}`
  const value = Math.max(...[[...HAN_DIGITS], SPELLED.split('|'), ROMAN].map(series => series.indexOf(written)))
  return value >= 0 ? `${value}` : written.replace(/^0+(?=\d)/, '')
}

/** Whether a label is the first of a series: 0, 1, A, I or 一. */
export function opensSeries({ number }: Pick<Label, 'number'>): boolean {
  return ['zero', 'one', 'i', 'a', '①', '零', '一'].includes(number.toLowerCase()) || /^[a-z]?0*[01]$/i.test(number)
}

/** "Phase 2: Store" gives "Store". A title that is only a label stays as it is. */
export function withoutLabel(title: string): string {
  return title.slice(labelOf(title)?.end ?? 0).replace(/^[\s:：.．、)）\]】—–-]+/, '') || title
}
