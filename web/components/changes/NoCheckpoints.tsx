import { useTranslation } from 'react-i18next'
import type { CheckpointGap } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'

/** As the limits are set, and as Settings counts the space used. */
const MEGABYTE = 1_000_000

interface Props {
  gap: CheckpointGap
  /** An undo is on offer, and misses some of the work. */
  partial?: boolean
}

/** Why there is no diff and no undo. */
export function NoCheckpoints({ gap: { reason, detail, limit = 0 }, partial }: Props) {
  const { t } = useTranslation()
  return (
    <p className={partial ? undefined : shared.caption} data-gap={reason}>
      {t(partial ? 'undo.partial' : 'gaps.none', {
        why: t(`gaps.${reason}`, { detail, limit, megabytes: Math.round(limit / MEGABYTE) }),
      })}
    </p>
  )
}
