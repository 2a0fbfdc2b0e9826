/** Edits to a run's remaining phases that are not in use yet. The browser keeps them, one for each tab that typed. */
import type { DraftPhase, PhaseWish, RunRef } from '../../host/contract.ts'
import { runId } from './runs.ts'
import { readList, replaceList } from './typing.ts'

export type PhaseChoice = Partial<Omit<PhaseWish, 'id'>> & {
  /** For a new phase, its place among the new ones. Its id changes with its title. */
  nth?: number
}

export interface RunDraft {
  editor: string
  /** The plan's version, and how many phases had started, when the typing began. */
  version: number
  started: number
  text: string
  choices: Record<string, PhaseChoice>
}

const EDITOR_KEY = 'great-plan/3/editor'
const keyOf = (ref: RunRef) => `great-plan/3/run-edits/${runId(ref)}`

/** Names this tab, through a reload too. */
export function thisEditor() {
  const editor = sessionStorage.getItem(EDITOR_KEY) ?? Math.random().toString(36).slice(2)
  sessionStorage.setItem(EDITOR_KEY, editor)
  return editor
}

export const hasDraft = (ref: RunRef) => localStorage.getItem(keyOf(ref)) !== null

/** This tab's own, or else the latest. */
export function draftOf(ref: RunRef) {
  const drafts = readList<RunDraft>(keyOf(ref))
  return drafts.find(({ editor }) => editor === thisEditor()) ?? drafts.at(-1)
}

/** Forgets `previous` unless its tab has typed more since, and keeps `next`. */
export function replaceDraft(ref: RunRef, previous: RunDraft, next?: RunDraft) {
  const isReplaced = ({ editor, text }: RunDraft) =>
    editor === thisEditor() || (editor === previous.editor && text === previous.text)
  const others = readList<RunDraft>(keyOf(ref)).filter(draft => !isReplaced(draft))
  replaceList(keyOf(ref), next ? [...others, next] : others)
}

const placesOf = (phases: DraftPhase[]) => new Map(phases.filter(({ isNew }) => isNew).map(({ id }, nth) => [id, nth]))

/** The choices by the ids that their phases have now. */
function followed(phases: DraftPhase[], choices: RunDraft['choices']): RunDraft['choices'] {
  const places = placesOf(phases)
  const unclaimed = [...places.keys()].map(id => (id in choices ? undefined : id))
  return Object.fromEntries(
    Object.entries(choices).map(([id, choice]) => {
      if (places.has(id)) return [id, { ...choice, nth: places.get(id) }]
      return [unclaimed[choice.nth ?? -1] ?? id, choice]
    }),
  )
}

export function withChoices(phases: DraftPhase[], choices: RunDraft['choices']): DraftPhase[] {
  const chosen = followed(phases, choices)
  return phases.map(phase => (phase.started ? phase : { ...phase, ...chosen[phase.id] }))
}

export function choosing(phases: DraftPhase[], choices: RunDraft['choices'], id: string, choice: PhaseChoice) {
  const chosen = followed(phases, choices)
  return { ...chosen, [id]: { ...chosen[id], ...choice, nth: placesOf(phases).get(id) } }
}
