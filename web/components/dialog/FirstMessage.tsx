import { Fragment, useLayoutEffect, useRef, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { LIMITS, type Preview } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import { ExportButtons } from './ExportButtons.tsx'
import css from './FirstMessage.module.css'

const BETWEEN_PARTS = '\n\n'

interface Props {
  title: string
  preview: Pick<Preview, 'parts' | 'chars' | 'tokens'>
  /** A newer preview is on its way. */
  stale: boolean
  /** The user has just asked for it, and on a small screen it comes after all the choices. */
  requested?: boolean
  /** Chooses among several messages. */
  picker?: ReactNode
  /** The images that go with it. */
  children?: ReactNode
}

/** The region's text is the message and nothing else; CSS draws the name of each part. */
export function FirstMessage({ title, preview: { parts, chars, tokens }, stale, requested, picker, children }: Props) {
  const { t } = useTranslation()
  const region = useRef<HTMLElement>(null)
  const phase = parts.find(({ kind }) => kind === 'phase')?.text
  // The messages of a run's phases begin alike, and differ only after the plan.
  useLayoutEffect(() => {
    const own = phase && region.current!.querySelector<HTMLElement>('[data-part=said], [data-part=phase]')
    if (own) region.current!.scrollTop = own.offsetTop
  }, [phase])
  useLayoutEffect(() => {
    if (requested) region.current!.focus()
  }, [requested])
  return (
    <div className={css.message}>
      <div className={css.bar}>
        <div className={`${shared.row} ${shared.grow}`}>
          <h3 className={shared.heading}>{t('fresh.message')}</h3>
          <span className={shared.caption}>{t('fresh.size', { chars, tokens })}</span>
        </div>
        <ExportButtons subject="message" title={title} text={parts.map(part => part.text).join(BETWEEN_PARTS)} />
      </div>
      {picker}
      {chars > LIMITS.longMessageChars && <Notice>{t('fresh.long', { limit: LIMITS.longMessageChars })}</Notice>}
      <section ref={region} className={css.parts} aria-label={t('fresh.message')} aria-busy={stale} tabIndex={0}>
        {parts.map(({ kind, text }, index) => (
          <Fragment key={index}>
            {index > 0 && BETWEEN_PARTS}
            <Verbatim className={css.part} data-part={kind} data-label={t(`parts.${kind}`)} text={text} />
          </Fragment>
        ))}
      </section>
      {children}
    </div>
  )
}
