import { useTranslation } from 'react-i18next'
import type { PlanStatus } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { Notice } from '../controls/Notice.tsx'

interface Props {
  plan: NonNullable<PlanStatus['otherPlan']>
  disabled: boolean
  onSwitch(): void
}

/** The plan that the user can run instead of the one shown. */
export function OtherPlan({ plan: { origin, title }, disabled, onSwitch }: Props) {
  const { t } = useTranslation()
  const kind = origin.kind === 'review' ? 'submitted' : 'answer'
  const action = (
    <Button size="sm" variant="outline" disabled={disabled} onClick={onSwitch}>
      {t(`otherPlan.${kind}.switch`)}
    </Button>
  )
  return <Notice actions={action}>{t(`otherPlan.${kind}.notice`, { title })}</Notice>
}
