/** What was typed in the editor and the host does not have. The browser keeps it for each plan, and tabs share it. */
import type { AnchoredComment, PlanStatus, ReviewRef } from '../../host/contract.ts'
import { createStore } from '../store.ts'

export type Owner = Pick<PlanStatus, 'review' | 'lineage'>

/** Typing that "Use this version" has not yet sent to the host. */
export interface UnusedEdit {
  /** The hash of the draft that it began on. */
  of: string
  /** The hash of the edit that was in use then, or null. Absent if that is unknown. */
  over?: string | null
  text: string
}

export interface UnsavedComment {
  /** The draft that it is anchored in. */
  review: ReviewRef
  comment: AnchoredComment
  /** What the host had for the section when the typing began. */
  replaces: string
}

const keyOf = (kind: string, { review, lineage }: Owner) => `great-plan/3/${kind}/${review.sessionId}/${lineage}`

const writes = createStore(0)

/** The browser tells only the other tabs of a write. */
export function followTyping(listener: () => void) {
  const unsubscribe = writes.subscribe(listener)
  addEventListener('storage', listener)
  return () => {
    unsubscribe()
    removeEventListener('storage', listener)
  }
}

export const readList = <T>(key: string) => JSON.parse(localStorage.getItem(key) ?? '[]') as T[]

function writeList(key: string, list: unknown[]) {
  if (list.length === 0) localStorage.removeItem(key)
  else localStorage.setItem(key, JSON.stringify(list))
}

/** And tells those that follow the typing. */
export function replaceList(key: string, list: unknown[]) {
  writeList(key, list)
  writes.update(count => count + 1)
}

/** Oldest first. Tabs that typed at the same time have one each. */
export const unusedEdits = (plan: Owner) => readList<UnusedEdit>(keyOf('edits', plan))

export const hasUnusedEdit = (plan: Owner) => localStorage.getItem(keyOf('edits', plan)) !== null

export function addEarliestEdit(plan: Owner, edit: UnusedEdit) {
  replaceList(keyOf('edits', plan), [edit, ...unusedEdits(plan)])
}

/** Forgets the edit that has the text `previous`, and keeps `next`. */
export function replaceUnusedEdit(plan: Owner, previous: string, next?: UnusedEdit) {
  const others = unusedEdits(plan).filter(({ text }) => text !== previous && text !== next?.text)
  writeList(keyOf('edits', plan), next ? [...others, next] : others)
  writes.update(count => count + 1)
}

export const unsavedComments = (plan: Owner) => readList<UnsavedComment>(keyOf('comments', plan))

export function replaceUnsavedComment(plan: Owner, anchor: string, next?: UnsavedComment) {
  const others = unsavedComments(plan).filter(({ comment }) => comment.anchor !== anchor)
  writeList(keyOf('comments', plan), next ? [...others, next] : others)
}

/** What the last discarding took away. */
export interface Discarded {
  /** The text that was in use. */
  used?: string
  unused: UnusedEdit[]
}

/** For this tab, until it is closed, and for this draft alone. */
const discardedKeyOf = (plan: Owner) => `${keyOf('discarded', plan)}/${plan.review.planHash}`

export const discardedJson = (plan: Owner) => sessionStorage.getItem(discardedKeyOf(plan))

export function setDiscarded(plan: Owner, discarded: Discarded | undefined) {
  if (discarded && (discarded.used !== undefined || discarded.unused.length > 0))
    sessionStorage.setItem(discardedKeyOf(plan), JSON.stringify(discarded))
  else sessionStorage.removeItem(discardedKeyOf(plan))
  writes.update(count => count + 1)
}

/** Forgets typing, in a way that can be undone. */
export function discardUnusedEdit(plan: Owner, edit: UnusedEdit) {
  setDiscarded(plan, { unused: [edit] })
  replaceUnusedEdit(plan, edit.text)
}
