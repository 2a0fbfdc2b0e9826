import type { RunSummary } from '../../../host/contract.ts'
import { Spinner, StateDot } from '../../dsh/primitives.tsx'
import css from './runs.module.css'

const DOTS = { 'needs-you': 'warning', 'blocked': 'warning', 'failed': 'error', 'done': 'done' } as const

/** Only decorates: the state is always said beside it. */
export function StateMark({ state }: Pick<RunSummary, 'state'>) {
  const mark =
    state === 'running' ? <Spinner /> : state !== 'waiting' && state !== 'ended' && <StateDot state={DOTS[state]} />
  return <span className={css.dot}>{mark}</span>
}
