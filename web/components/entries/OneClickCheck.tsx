import { useTranslation } from 'react-i18next'
import type { CardCheck } from '../../plan/card-check.ts'
import shared from '../controls/shared.module.css'
import css from './OneClickCheck.module.css'

interface Props extends CardCheck {
  id?: string
  /** The button's label. DSH's own Approve stands beside it, and runs no check. */
  button: string
}

/** The commands that the card's one click will run as its check, and those of the plan's that it will not. */
export function OneClickCheck({ id, button, commands, leftOff }: Props) {
  const { t } = useTranslation()
  return (
    <div id={id} className={`${shared.caption} ${css.check}`}>
      {commands.length > 0 && (
        <p className={css.runs}>
          {t('phasing.oneClickChecks', { button })}{' '}
          {commands.map((command, index) => (
            <code key={index}>{command}</code>
          ))}
        </p>
      )}
      {leftOff.map(({ command, reason }) => (
        <p key={command} className={css.leftOff}>
          <code>{command}</code> {t('leftOff.because', { reason: t(`leftOff.reasons.${reason}`) })}
        </p>
      ))}
    </div>
  )
}
