import { useTranslation } from 'react-i18next'
import type { CheckpointGap } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'

/** As the limits are set, and as Settings counts the space used. */
const MEGABYTE = 1_000_000

const MISSED = { undo: 'undo.partial', commit: 'commits.gap' } as const

interface Props {
  gap: CheckpointGap
  /** This is on offer, and misses some of the work. */
  missedBy?: 'undo' | 'commit'
}

/** Why there is no diff and no undo. */
export function NoCheckpoints({ gap: { reason, detail, limit = 0 }, missedBy }: Props) {
  const { t } = useTranslation()
  return (
    <p className={missedBy ? undefined : shared.caption} data-gap={reason}>
      {t(missedBy ? MISSED[missedBy] : 'gaps.none', {
        why: t(`gaps.${reason}`, { detail, limit, megabytes: Math.round(limit / MEGABYTE) }),
      })}
    </p>
  )
}
