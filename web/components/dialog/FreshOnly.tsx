import { useTranslation } from 'react-i18next'
import { permissionName } from '../../plan/names.ts'
import { joinSentences } from '../../plan/sentences.ts'
import { Notice } from '../controls/Notice.tsx'

interface Props {
  /** The permission that a fresh session would get, and this session's. */
  chosen: string | undefined
  own: string | undefined
  /** The user has ticked phases, or given them checks or pauses. */
  isDivided: boolean
}

/** Names what the user has chosen for fresh sessions, which the routes in this session do not take. */
export function FreshOnly({ chosen, own, isDivided }: Props) {
  const { t } = useTranslation()
  const isOtherPermission = chosen !== undefined && own !== undefined && chosen !== own
  if (!isOtherPermission && !isDivided) return null
  return (
    <Notice tone="warning">
      {joinSentences([
        isOtherPermission &&
          t('routes.freshOnly.permission', { chosen: permissionName(t, chosen), own: permissionName(t, own) }),
        isDivided && t('routes.freshOnly.phases'),
      ])}
    </Notice>
  )
}
