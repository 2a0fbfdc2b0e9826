import { Spinner, StateDot } from '../../dsh/primitives.tsx'
import type { Mark } from '../../plan/status.ts'
import css from './runs.module.css'

/** Only decorates: the state is always said beside it. */
export function StateMark({ mark }: { mark: Mark }) {
  return (
    <span className={css.dot} data-mark={mark}>
      {mark === 'busy' ? <Spinner /> : mark !== 'idle' && <StateDot state={mark} />}
    </span>
  )
}
