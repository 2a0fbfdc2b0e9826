import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Disclosure } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import css from './phases.module.css'

/** Folds the rare choices away. One that the user has made should not start out hidden. */
export function MoreChoices({ openAtFirst, children }: { openAtFirst: boolean; children: ReactNode }) {
  const { t } = useTranslation()
  const [open, setOpen] = useState(openAtFirst)
  return (
    <Disclosure title={t('phasing.more')} open={open} onToggle={() => setOpen(!open)}>
      <div className={`${shared.stack} ${css.more}`}>{children}</div>
    </Disclosure>
  )
}
