import { useTranslation } from 'react-i18next'
import { type PlanDifference, stillLeftOff } from '../../../host/contract.ts'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'
import { Verbatim } from '../controls/Verbatim.tsx'
import { LeftOffList } from '../phases/LeftOffList.tsx'
import { PlanChanges } from '../revision/PlanChanges.tsx'
import css from './edits.module.css'

/** How a version of the plan differs from the one before: its text, then its phases with the checks that changed. */
export function Difference({ changes, remaining, dropped, reopened }: PlanDifference) {
  const { t } = useTranslation()
  return (
    <div className={css.difference}>
      {changes.length === 0 ? (
        <p className={shared.caption}>{t('edits.sameText')}</p>
      ) : (
        <div className={css.changes} role="group" aria-label={t('edits.textChanges')} tabIndex={0}>
          <PlanChanges changes={changes} same="" />
        </div>
      )}
      <p className={shared.caption}>{t(remaining.length > 0 ? 'edits.remaining' : 'edits.noneLeft')}</p>
      <ol className={`${shared.list} ${css.remaining}`} aria-label={t('edits.remaining')}>
        {remaining.map(({ title, check, leftOff = [], pause, was }, position) => (
          <li key={position}>
            <div className={shared.row}>
              {title}
              {!was && <span className={shared.tag}>{t('edits.new')}</span>}
              {pause !== (was?.pause ?? false) && (
                <span className={shared.tag}>{t(pause ? 'phasing.pause' : 'edits.noPause')}</span>
              )}
            </div>
            {check !== (was?.check ?? '') && (
              <p className={shared.caption}>
                {t('edits.checkIs')}{' '}
                {was?.check && (
                  <>
                    <del>
                      <code>{was.check}</code>
                    </del>
                    {' → '}
                  </>
                )}
                {check ? <code>{check}</code> : t('phasing.noCheck')}
              </p>
            )}
            <LeftOffList leftOff={stillLeftOff(leftOff, check)} />
          </li>
        ))}
      </ol>
      {dropped.length > 0 && (
        <p className={shared.caption}>
          {t('edits.dropped')} {dropped.join(' · ')}
        </p>
      )}
      {reopened.map(({ title, boxes }) => (
        <Notice key={title} tone="warning">
          <p>{t('edits.reopened', { title })}</p>
          <Verbatim text={boxes.map(box => `☐ ${box}`).join('\n')} />
        </Notice>
      ))}
    </div>
  )
}
