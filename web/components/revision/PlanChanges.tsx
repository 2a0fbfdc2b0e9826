import { useTranslation } from 'react-i18next'
import type { Passage, Span } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import css from './PlanChanges.module.css'

/** Enough unchanged text beside a change to place it, and little enough to leave the change in view. */
const CONTEXT_CHARS = 90
/** A browser's time to lay out one block can grow with its square. */
const SPANS_A_BLOCK = 60

function abridged(text: string, first: boolean, last: boolean) {
  const chars = Array.from(text)
  if (chars.length < 3 * CONTEXT_CHARS) return text
  return `${first ? '' : chars.slice(0, CONTEXT_CHARS).join('')} … ${last ? '' : chars.slice(-CONTEXT_CHARS).join('')}`
}

function marked(spans: Span[]) {
  const marks = spans.map(({ text, change }, at) => {
    const isLast = at === spans.length - 1
    if (!change) return abridged((isLast ? text.trimEnd() : text).replace(/\n{2,}/g, '\n'), at === 0, isLast)
    return change === 'added' ? <ins key={at}>{text}</ins> : <del key={at}>{text}</del>
  })
  return Array.from({ length: Math.ceil(marks.length / SPANS_A_BLOCK) }, (_, block) => (
    <div key={block} className={css.marks}>
      {marks.slice(block * SPANS_A_BLOCK, (block + 1) * SPANS_A_BLOCK)}
    </div>
  ))
}

function body({ kind, spans }: Passage) {
  if (kind === 'changed' || spans.some(({ change }) => change)) return marked(spans)
  const whole = (
    <Verbatim
      text={spans
        .map(({ text }) => text)
        .join('')
        .replace(/^\n+/, '')
        .trimEnd()
        .replace(/\n{2,}/g, '\n')}
    />
  )
  if (kind === 'added') return <ins>{whole}</ins>
  return kind === 'removed' ? <del>{whole}</del> : whole
}

/** `same` is what to say when there are none. */
export function PlanChanges({ changes, same }: { changes: Passage[]; same: string }) {
  const { t } = useTranslation()
  if (changes.length === 0) return <p className={shared.caption}>{same}</p>
  return changes.map((passage, index) => {
    const { kind, compared } = passage
    return (
      <div key={index} className={`${shared.verbatim} ${css.passage}`} data-change={kind}>
        {(kind === 'moved-here' || kind === 'moved-away') && <span className={shared.tag}>{t(`changes.${kind}`)}</span>}
        {body(passage)}
        {compared && (
          <div className={css.compared}>
            <span className={shared.tag}>{t('changes.compared')}</span>
            {marked(compared)}
          </div>
        )}
      </div>
    )
  })
}
