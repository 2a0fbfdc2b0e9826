/** Words the commits that have been made of a run. */
import type { TFunction } from 'i18next'
import type { Commit, Run } from '../../host/contract.ts'

export const shortId = ({ id }: Pick<Commit, 'id'>): string => id.slice(0, 7)

/** There is a sentence for each branch. One commit for all is on several rows, and counts once. */
export function commitsMade(t: TFunction, { phases }: Pick<Run, 'phases'>): string[] {
  const branches = [...new Map(phases.flatMap(({ commits }) => commits).map(({ id, branch }) => [id, branch])).values()]
  return [...new Set(branches)].map(branch => {
    const count = branches.filter(other => other === branch).length
    return branch === null ? t('commits.made.detached', { count }) : t('commits.made.onBranch', { count, branch })
  })
}
