import { Fragment } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { commitsMade } from '../../plan/commits.ts'
import { markOf, remarksOf, verdictPartsOf } from '../../plan/status.ts'
import { Callout } from './Callout.tsx'
import css from './runs.module.css'

export interface FinishedAction {
  label: string
  opensDialog?: boolean
  disabled?: boolean
  isMain?: boolean
  onClick(): void
}

interface Props {
  run: Run
  /** The first is the main one, unless another `isMain`. */
  actions: FinishedAction[]
}

/** A finished run: what its checks say, and what to do with the result. */
export function VerdictCard({ run, actions }: Props) {
  const { t } = useTranslation()
  const main = actions.find(({ isMain }) => isMain) ?? actions[0]
  const buttons = actions.map(({ label, opensDialog, disabled, onClick }) => (
    <Button
      key={label}
      disabled={disabled}
      onClick={onClick}
      variant={label === main!.label ? 'primary' : 'outline'}
      aria-haspopup={opensDialog ? 'dialog' : undefined}
    >
      {label}
    </Button>
  ))
  return (
    <Callout
      heading={verdictPartsOf(t, run).map((part, index) => (
        <Fragment key={part}>
          {index > 0 && ' · '}
          <span className={css.unbroken}>{part}</span>
        </Fragment>
      ))}
      mark={markOf(run)}
      remarks={[...remarksOf(t, run), ...commitsMade(t, run)]}
      actions={buttons.length > 0 && buttons}
    />
  )
}
