/**
 * What the user has changed in a plan's dialog, kept by the browser until the plan runs. The rest follows the session.
 */
import { type DialogData, listedModel, type PlanStatus, type ReviewRef, sameChoice } from '../../host/contract.ts'
import { createBrowserStore } from '../browser-store.ts'
import type { RunChoices } from './choices.ts'
import { pathOf } from './reviews.ts'

export type Changes = Partial<Omit<RunChoices, 'note' | 'noteWrittenFor'>> & {
  /** Only for a run's later hand-off, whose buttons have no list of models to look it up in. */
  modelName?: string
  /** Likewise only there: that phase's check, and what the user said in earlier ones and leaves out. */
  phaseCheck?: string
  unticked?: string[]
  tickedLater?: string[]
}

type Plan = Pick<PlanStatus, 'review' | 'earlierDrafts'>

const keyOf = (plan: ReviewRef) => `great-plan/3/choices/${pathOf(plan)}`

export function createKeptChoices() {
  const store = createBrowserStore()
  const stored = (plan: ReviewRef) => store.own<Changes>(keyOf(plan)) ?? store.shared<Changes>(keyOf(plan))

  function write(plan: ReviewRef, changes: Changes | undefined) {
    store.setOwn(keyOf(plan), changes)
    store.setShared(keyOf(plan), changes)
  }

  return {
    subscribe: store.subscribe,
    getSnapshot: store.getSnapshot,
    /** A new draft starts from the choices of the one before it. */
    read: ({ review, earlierDrafts }: Plan): Changes => [...earlierDrafts, review].map(stored).findLast(Boolean) ?? {},
    write,
    forget({ review, earlierDrafts }: Plan) {
      for (const plan of [...earlierDrafts, review].filter(stored)) write(plan, undefined)
    },
  }
}

export type KeptChoices = ReturnType<typeof createKeptChoices>

export interface Gone {
  choice: 'model' | 'effort' | 'preset' | 'permission'
  id: string
}

/** Leaves out what the host no longer has, and so would refuse. */
export function stillAvailable(kept: Changes, data: DialogData): { changes: Changes; gone: Gone[] } {
  const { model, fresh: { preset, permission } = {} } = kept
  const changes = { ...kept, fresh: { ...kept.fresh } }
  const gone: Gone[] = []
  if (model && !sameChoice(model, data.currentModel)) {
    const efforts = listedModel(data.catalog, model)?.efforts
    if (!efforts) {
      gone.push({ choice: 'model', id: model.model })
      delete changes.model
    } else if (model.effort !== undefined && !efforts.some(({ id }) => id === model.effort)) {
      gone.push({ choice: 'effort', id: model.effort })
      changes.model = { ...model, effort: undefined }
    }
  }
  if (preset !== undefined && !data.presets.some(({ id, broken }) => id === preset && broken === null)) {
    gone.push({ choice: 'preset', id: preset })
    delete changes.fresh.preset
  }
  if (permission !== undefined && !data.permissions.some(({ id }) => id === permission)) {
    gone.push({ choice: 'permission', id: permission })
    delete changes.fresh.permission
  }
  return { changes, gone }
}

/** Whether a fresh session would differ from the one that "Approve in new session" starts. */
export function shapesFreshSession({ model, fresh = {}, phased, strongerModel }: Changes): boolean {
  return model !== undefined || phased === true || !!strongerModel || Object.keys(fresh).length > 0
}
