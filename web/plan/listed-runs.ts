/** A run as the Plans page and a notification put it. */
import type { TFunction } from 'i18next'
import type { ListedRun } from '../../host/contract.ts'
import { summaryOf } from './runs.ts'

export const folderOf = ({ project }: ListedRun) => project.split(/[\\/]/).findLast(Boolean) ?? project

export const stateOf = (t: TFunction, run: ListedRun) => (run.why === 'cut-off' ? t('plans.cutOff') : summaryOf(t, run))

export function whyOf(t: TFunction, { why, retryAt }: ListedRun) {
  if (why) return t(`plans.why.${why}`)
  return retryAt === null ? undefined : t('plans.retryAt', { time: new Date(retryAt) })
}

export function groupOf({ needsUser, state }: ListedRun) {
  if (needsUser) return 'needsUser'
  return state === 'done' || state === 'ended' ? 'over' : 'underWay'
}

const fold = (text: string) => text.normalize('NFKC').toLowerCase()

/** Those whose plan, folder or state has every word that was typed. */
export function matching(t: TFunction, runs: ListedRun[], typed: string) {
  if (typed === '') return runs
  const words = fold(typed).split(/\s+/)
  return runs.filter(run => {
    const text = fold([run.title, folderOf(run), stateOf(t, run), whyOf(t, run)].join(' '))
    return words.every(word => text.includes(word))
  })
}
