import { memo, type ReactNode, type Ref, useImperativeHandle, useLayoutEffect, useMemo, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import { countChars, LIMITS, type Section } from '../../../host/contract.ts'
import type { Problem } from '../../failure.ts'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './Editor.module.css'
import { RenderedPlan } from './RenderedPlan.tsx'

/** Shows a line, from 1, in the text and in the rendering. */
export type Jump = (line: number) => void

interface Props {
  initialText: string
  /** The field's text at the last pause in typing. */
  settledText: string
  /** The last text whose sections are known. */
  outlined: { text: string; sections: Section[] } | undefined
  problem?: Problem
  /** The first pane. */
  outline: ReactNode
  jumpRef?: Ref<Jump>
  onType(text: string): void
  /** Notices. */
  children?: ReactNode
}

/** A field does not scroll to a caret that a script moved, so a copy of it measures the text above. */
function moveToLine(field: HTMLTextAreaElement, line: number) {
  const above = field.value.split('\n', line - 1).join('\n')
  const copy = field.cloneNode() as HTMLTextAreaElement
  Object.assign(copy.style, {
    position: 'absolute',
    visibility: 'hidden',
    height: '0',
    minHeight: '0',
    width: `${field.offsetWidth}px`,
  })
  copy.value = above
  field.after(copy)
  const top = copy.scrollHeight - copy.clientHeight
  copy.remove()
  const start = line === 1 ? 0 : above.length + 1
  field.setSelectionRange(start, start)
  field.focus()
  field.scrollTop = line === 1 ? 0 : top
}

/**
 * A section that has not been in view has a guessed height. Those around this one would grow once it is, and push it
 * away.
 */
function layOutAround(section: HTMLElement) {
  for (const side of ['previousElementSibling', 'nextElementSibling'] as const) {
    let height = 0
    for (
      let near: HTMLElement | null = section;
      near && height < 3 * innerHeight;
      near = near[side] as HTMLElement | null
    ) {
      near.style.contentVisibility = 'visible'
      if (near !== section) height += near.offsetHeight
    }
  }
}

/**
 * Chromium's time to lay out a line grows with the square of its changes of font, so a huge one gets a font that has
 * all of it.
 */
function fitFont(field: HTMLTextAreaElement, incoming: string): void {
  if (incoming.split('\n').some(line => line.length > 5000 && /\p{Script=Han}/u.test(line))) field.dataset.oneFont = ''
}

/** Section by section, so that an edit draws only its own again. */
const Rendering = memo(({ text, sections }: NonNullable<Props['outlined']>) => {
  const lines = text.split('\n')
  return sections.map(({ id, line }, index) => (
    <div key={id} className={css.section}>
      <RenderedPlan text={lines.slice(line - 1, (sections[index + 1]?.line ?? Infinity) - 1).join('\n')} />
    </div>
  ))
})

/** The plan's outline, its Markdown and its rendering, side by side. */
export function Editor({ initialText, settledText, outlined, problem, outline, jumpRef, onType, children }: Props) {
  const { t } = useTranslation()
  const field = useRef<HTMLTextAreaElement>(null)
  const rendering = useRef<HTMLElement>(null)
  const chars = useMemo(() => countChars(settledText), [settledText])
  // Given `defaultValue`, React would write all of it to the page again on every key.
  useLayoutEffect(() => {
    const area = field.current!
    const beforeInput = ({ data }: InputEvent) => fitFont(area, data ?? '')
    fitFont(area, initialText)
    area.value = initialText
    area.setSelectionRange(0, 0)
    area.addEventListener('beforeinput', beforeInput)
    return () => area.removeEventListener('beforeinput', beforeInput)
  }, [initialText])

  function jump(line: number) {
    const index = outlined?.sections.findLastIndex(section => section.line <= line) ?? -1
    const rendered = rendering.current!.children[index] as HTMLElement | undefined
    if (rendered) {
      layOutAround(rendered)
      rendering.current!.scrollTop = rendered.offsetTop
    }
    moveToLine(field.current!, line)
  }
  useImperativeHandle(jumpRef, () => jump)

  return (
    <div className={css.editor}>
      {children}
      {problem && <ProblemNotice problem={problem} />}
      <div className={css.panes}>
        {outline}
        <div className={css.source}>
          <textarea
            ref={field}
            className={`${shared.field} ${css.text}`}
            aria-label={t('editor.field')}
            aria-invalid={problem !== undefined}
            spellCheck={false}
            onChange={event => onType(event.target.value)}
          />
          <p className={shared.caption}>{t('editor.length', { chars, limit: LIMITS.planChars })}</p>
        </div>
        <section ref={rendering} className={css.rendering} aria-label={t('editor.rendering')} tabIndex={0}>
          {outlined && <Rendering {...outlined} />}
        </section>
      </div>
    </div>
  )
}
