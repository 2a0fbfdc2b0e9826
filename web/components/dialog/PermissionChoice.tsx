import { useTranslation } from 'react-i18next'
import type { Permission } from '../../../host/contract.ts'
import { permissionName } from '../../plan/names.ts'
import { Notice } from '../controls/Notice.tsx'
import { Select } from '../controls/Select.tsx'
import { SettingRow } from '../controls/SettingRow.tsx'

interface Props {
  /** The source's comes first. */
  permissions: Permission[]
  /** A fresh start was remembered without its permission. */
  permissionUnknown?: boolean
  value: string | undefined
  onChange(id: string): void
}

const FULL_ACCESS = 'danger-full-access'

/** What a fresh session may do. */
export function PermissionChoice({ permissions, permissionUnknown, value, onChange }: Props) {
  const { t } = useTranslation()
  const permission = permissions.find(({ id }) => id === value)
  if (!permission) return null
  const widened = permission.sandbox === FULL_ACCESS && permissions[0]?.sandbox !== FULL_ACCESS
  return (
    <>
      <SettingRow
        dense
        label={t('fresh.permission')}
        description={permission.id === 'custom' ? `${permission.sandbox} · ${permission.approval}` : undefined}
      >
        {control => (
          <Select
            {...control}
            value={permission.id}
            options={permissions.map(option => ({ value: option.id, label: permissionName(t, option.id) }))}
            onChange={onChange}
          />
        )}
      </SettingRow>
      {permissionUnknown && <Notice tone="warning">{t('remember.permissionUnknown')}</Notice>}
      {widened && <Notice tone="warning">{t('fresh.fullAccess')}</Notice>}
    </>
  )
}
