import { type KeyboardEvent, useEffect, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { countChars, LIMITS } from '../../../host/contract.ts'
import { isComposing } from '../controls/keys.ts'
import { ProblemNotice } from '../controls/ProblemNotice.tsx'
import shared from '../controls/shared.module.css'
import css from './comments.module.css'

interface Props {
  initial: string
  /** Gets the text every so often while it is typed, and when the focus or the page leaves. */
  onChange(text: string): void
  onDone(): void
}

const TELL_AFTER_MS = 600

const isBlank = (text: string) => text.trim() === ''

/** The field holds the text, so that a key does not draw the diff again. */
export function CommentField({ initial, onChange, onDone }: Props) {
  const { t } = useTranslation()
  const [text, setText] = useState(initial)
  const field = useRef<HTMLTextAreaElement>(null)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  const untold = useRef<string>(undefined)
  const actual = countChars(text)

  useEffect(() => {
    const element = field.current!
    element.focus()
    element.setSelectionRange(element.value.length, element.value.length)
  }, [])

  /** Only what was typed here is passed on, since another window may have changed the comment meanwhile. */
  function settle() {
    clearTimeout(timer.current)
    if (untold.current !== undefined) onChange(untold.current)
    untold.current = undefined
  }

  // A reload takes no focus away.
  useEffect(() => {
    addEventListener('pagehide', settle)
    return () => removeEventListener('pagehide', settle)
  })

  function type(typed: string) {
    setText(typed)
    const isFirstUntold = untold.current === undefined
    untold.current = typed
    // The first letter makes it a comment, which is counted at once.
    if (isBlank(typed) !== isBlank(text)) settle()
    else if (isFirstUntold) timer.current = setTimeout(settle, TELL_AFTER_MS)
  }

  function finishOnKey({ key, ctrlKey, metaKey, nativeEvent }: KeyboardEvent) {
    const finishes = key === 'Escape' || (key === 'Enter' && (ctrlKey || metaKey))
    if (!finishes || isComposing(nativeEvent)) return
    nativeEvent.preventDefault()
    settle()
    onDone()
  }

  return (
    <>
      <textarea
        ref={field}
        className={`${shared.field} ${css.field}`}
        data-takes-escape=""
        rows={2}
        value={text}
        aria-label={t('comments.field')}
        aria-invalid={actual > LIMITS.commentChars}
        placeholder={t('comments.placeholder')}
        onChange={({ target }) => type(target.value)}
        onBlur={settle}
        onKeyDown={finishOnKey}
      />
      {actual > LIMITS.commentChars && (
        <ProblemNotice problem={{ code: 'comment-too-long', limit: LIMITS.commentChars, actual }} />
      )}
    </>
  )
}
