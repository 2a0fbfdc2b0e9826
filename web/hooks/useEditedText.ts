import { useState } from 'react'
import type { DialogData } from '../../host/contract.ts'
import { asTyped, chosenText } from '../plan/revision.ts'
import { discardUnusedEdit, replaceUnusedEdit, type UnusedEdit, unusedEdits } from '../plan/typing.ts'
import { useTyping } from './useTyping.ts'

/** The text in the editor's field, and what it began on. The browser keeps each change. */
export function useEditedText(data: DialogData) {
  const { planHash } = data.review
  const chosen = asTyped(chosenText(data).text)
  const inUse = data.revising.revision?.hash ?? null
  const [start, setStart] = useState(() => ({
    of: planHash,
    over: inUse,
    text: chosen,
    ...unusedEdits(data).at(-1),
    /** How often the field has been filled anew. */
    restarts: 0,
  }))
  const { latest, settled, typing, settle, typed } = useTyping(start.text)
  const [notKept, setNotKept] = useState<string>()

  const keepOwn = () => setStart({ ...start, over: inUse })
  // This tab's own text may have become the one in use.
  if (inUse !== start.over && (inUse === null || settled === chosen)) keepOwn()

  function unused(): UnusedEdit | undefined {
    return latest.current === chosen ? undefined : { of: start.of, over: start.over, text: latest.current }
  }

  function type(text: string) {
    const previous = latest.current
    typed(text)
    try {
      replaceUnusedEdit(data, previous, unused())
      setNotKept(undefined)
    } catch (error) {
      setNotKept(String(error))
    }
  }

  function dropOwn() {
    const own = unused()
    if (own) discardUnusedEdit(data, own)
    settle(chosen)
    setStart({ of: planHash, over: inUse, text: chosen, restarts: start.restarts + 1 })
  }

  return {
    start,
    settled,
    edited: settled !== asTyped(data.plan) || typing,
    notKept,
    newDraft: start.of !== planHash,
    /** Another tab has put an edit in use, which this text would replace. */
    overtaken: inUse !== start.over,
    type,
    settle,
    unused,
    keepOwn,
    dropOwn,
    /** Once the host has the text, or it is discarded. */
    forget: () => replaceUnusedEdit(data, latest.current),
  }
}
