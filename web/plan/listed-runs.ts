/** Grouping and searching the runs of the Plans page. */
import type { TFunction } from 'i18next'
import type { ListedRun } from '../../host/contract.ts'
import { explanationOf, summaryOf, verdictOf } from './status.ts'

export const folderOf = ({ project }: ListedRun) => project.split(/[\\/]/).findLast(Boolean) ?? project

export function groupOf({ needsUser, state }: ListedRun) {
  if (needsUser) return 'needsUser'
  return state === 'done' || state === 'ended' ? 'over' : 'underWay'
}

const fold = (text: string) => text.normalize('NFKC').toLowerCase()

/** Those whose plan, folder, group or state has every word that was typed. */
export function matching(t: TFunction, runs: ListedRun[], typed: string) {
  if (typed === '') return runs
  const words = fold(typed).split(/\s+/)
  return runs.filter(run => {
    const group = t(`plans.groups.${groupOf(run)}`)
    const text = fold(
      [run.title, folderOf(run), group, summaryOf(t, run), verdictOf(t, run), explanationOf(t, run)].join(' '),
    )
    return words.every(word => text.includes(word))
  })
}
