import { useTranslation } from 'react-i18next'
import type { SettingsPage } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { effortName, permissionName, presetName } from '../../plan/names.ts'
import { SWITCHES } from '../../plan/usual.ts'
import shared from '../controls/shared.module.css'
import { Section } from '../controls/Section.tsx'
import css from './RememberedChoices.module.css'

interface Props {
  remembered: SettingsPage['remembered']
  onForget(directory: string): void
}

export function RememberedChoices({ remembered, onForget }: Props) {
  const { t } = useTranslation()
  const describe = ({
    choices: { model, preset, compactionMode, route, permission, switches = {} },
    names,
  }: Props['remembered'][number]) =>
    [
      names.model,
      effortName(t, model.effort),
      preset && presetName(t, preset, names.preset ?? preset),
      compactionMode && t(`modes.${compactionMode}`),
      route && t(`routes.${route}.title`),
      permission && t('remember.atMost', { permission: permissionName(t, permission.id) }),
      ...SWITCHES.filter(key => switches[key] !== undefined).map(key =>
        t(switches[key] ? 'remember.switchedOn' : 'remember.switchedOff', { name: t(`fresh.${key}`) }),
      ),
    ]
      .filter(Boolean)
      .join(' · ')

  return (
    <Section title={t('settings.remembered.title')}>
      {remembered.length === 0 && <p className={shared.caption}>{t('settings.remembered.none')}</p>}
      <ul className={shared.list}>
        {remembered.map(entry => (
          <li key={entry.directory} className={shared.row}>
            <div className={css.choices}>
              {entry.directory}
              <p className={shared.caption}>{describe(entry)}</p>
            </div>
            <Button
              size="sm"
              variant="outline"
              aria-label={t('settings.remembered.forgetIn', { directory: entry.directory })}
              onClick={() => onForget(entry.directory)}
            >
              {t('settings.remembered.forget')}
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  )
}
