/** This file holds the title of a phase's session, as in "2/5 Store · Build the shop". */

/** DSH cuts off a title of more UTF-8 bytes than this, which would lose the plan's name. */
const TITLE_BYTES = 80
const SEPARATOR = ' · '
const ELLIPSIS = '…'

const bytesOf = (text: string): number => Buffer.byteLength(text)

function shortened(text: string, bytes: number): string {
  if (bytesOf(text) <= bytes) return text
  let kept = ''
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (bytesOf(kept + segment + ELLIPSIS) > bytes) break
    kept += segment
  }
  return kept.trimEnd() + ELLIPSIS
}

const repeatMark = (index: number): string => (index === 0 ? '' : ` (${index + 1})`)

/**
 * The phase and the plan each get half of the room, and whatever the other leaves. `attempt` and `run` count from 0.
 */
export function phaseSessionTitle(phase: string, plan: string, attempt: number = 0, run: number = 0): string {
  const [between, after] = [repeatMark(attempt) + SEPARATOR, repeatMark(run)]
  const room = TITLE_BYTES - bytesOf(between + after)
  const first = shortened(phase, Math.max(room / 2, room - bytesOf(plan)))
  return first + between + shortened(plan, room - bytesOf(first)) + after
}
