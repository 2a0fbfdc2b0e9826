import { useRef, useState } from 'react'
import type { Run } from '../../host/contract.ts'
import { asTyped } from '../plan/revision.ts'
import { draftOf, replaceDraft, type RunDraft, thisEditor } from '../plan/run-drafts.ts'
import { useTyping } from './useTyping.ts'

/** What the user has typed and chosen for a run's remaining phases. `plan` is the text of `version`. */
export function useRunDraft(run: Run, { plan, version }: { plan: string; version: number }) {
  const untouched = (): RunDraft => ({
    editor: thisEditor(),
    version,
    started: run.started,
    text: asTyped(plan),
    choices: {},
  })
  // Its text is the one that the field was last filled with.
  const [draft, setDraft] = useState(() => ({ ...(draftOf(run.ref) ?? untouched()), fills: 0 }))
  const kept = useRef<RunDraft>(draft)
  const { settled, typing, settle, typed } = useTyping(draft.text)
  const [notKept, setNotKept] = useState<string>()
  const [discarded, setDiscarded] = useState<RunDraft>()

  function keep(change: Partial<RunDraft>) {
    const next = { ...kept.current, ...change, editor: thisEditor() }
    const isUntouched = next.text === asTyped(plan) && Object.keys(next.choices).length === 0
    try {
      replaceDraft(run.ref, kept.current, isUntouched ? undefined : next)
      setNotKept(undefined)
    } catch (error) {
      setNotKept(String(error))
    }
    kept.current = next
    setDiscarded(undefined)
  }

  function change(changed: Partial<RunDraft>) {
    keep(changed)
    setDraft({ ...draft, ...changed, fills: draft.fills + (changed.text === undefined ? 0 : 1) })
    if (changed.text !== undefined) settle(changed.text)
  }

  /** Until the user does anything more, this can be undone. */
  function discard(instead: Partial<RunDraft>) {
    const { editor, started, text, choices } = kept.current
    change(instead)
    setDiscarded({ editor, version: draft.version, started, text, choices })
  }

  return {
    ...draft,
    settled,
    typing,
    notKept,
    edited: typing || settled !== asTyped(plan) || Object.keys(draft.choices).length > 0,
    /** Another version has been made, which this text would replace. */
    overtaken: draft.version !== version,
    type(text: string) {
      typed(text)
      keep({ text })
    },
    choose: (choices: RunDraft['choices']) => change({ choices }),
    replaceText: (text: string) => discard({ text }),
    undo: discarded && (() => change(discarded)),
    keepOwn: () => change({ version }),
    dropOwn: () => discard(untouched()),
    forget: () => replaceDraft(run.ref, kept.current),
  }
}
