import { Fragment } from 'react'
import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { markOf, remarksOf, verdictPartsOf } from '../../plan/status.ts'
import { Callout } from './Callout.tsx'
import css from './runs.module.css'

export interface FinishedAction {
  label: string
  opensDialog?: boolean
  disabled?: boolean
  onClick(): void
}

interface Props {
  run: Run
  /** The first is the main one. */
  actions: FinishedAction[]
}

/** A finished run: what its checks say, and what to do with the result. */
export function VerdictCard({ run, actions }: Props) {
  const { t } = useTranslation()
  const buttons = actions.map(({ label, opensDialog, ...button }, index) => (
    <Button
      key={label}
      {...button}
      variant={index === 0 ? 'primary' : 'outline'}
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
      remarks={remarksOf(t, run)}
      actions={buttons.length > 0 && buttons}
    />
  )
}
