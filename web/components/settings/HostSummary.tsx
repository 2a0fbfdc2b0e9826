import { useTranslation } from 'react-i18next'
import { type HostReport, OLDEST_DSH } from '../../../host/contract.ts'
import { reportText } from '../../plan/report.ts'
import { CopyButton } from '../controls/CopyButton.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Section } from '../controls/Section.tsx'

export function HostSummary({ host }: { host: HostReport }) {
  const { t } = useTranslation()
  const report = reportText(host, navigator.userAgent)
  return (
    <Section title={t('host.title')} actions={<CopyButton label={t('host.copy')} text={report} />}>
      <p className={shared.caption}>
        {host.dshVersion ? t('host.version', { version: host.dshVersion }) : t('host.unknown')}{' '}
        {host.unavailable.length > 0 && `${t('host.oldest', { version: OLDEST_DSH })} `}
        {t(host.unavailable.length === 0 ? 'host.allAvailable' : 'host.someUnavailable')}
      </p>
      <ul className={shared.list}>
        {host.unavailable.map(({ feature, missing }) => (
          <li key={`${feature} ${missing}`}>
            {t(`features.${feature}`)}
            <p className={shared.caption}>{t('host.missing', { missing })}</p>
          </li>
        ))}
      </ul>
      {host.leftToManager && <Notice>{t('host.leftToManager')}</Notice>}
      {host.warnings.length > 0 && (
        <Notice tone="warning">{t('host.warnings', { count: host.warnings.length })}</Notice>
      )}
      <pre className={shared.verbatim} lang="en">
        {report}
      </pre>
    </Section>
  )
}
