import { useTranslation } from 'react-i18next'
import type { Run } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import shared from '../controls/shared.module.css'
import css from './changes.module.css'

interface Props {
  run: Run
  onOpen(at: number): void
}

/** One folded line, which opens to the undos whose files can be brought back, the latest first. */
export function KeptUndos({ run, onOpen }: Props) {
  const { t, i18n } = useTranslation()
  const { kept } = run.undo
  if (kept.length === 0) return null

  function nameOf({ at, kind, position, path }: (typeof kept)[number]) {
    const time = new Date(at).toLocaleString(i18n.resolvedLanguage, { dateStyle: 'medium', timeStyle: 'medium' })
    // An edit of the plan may have removed the phase since.
    const number = run.phased ? run.phases[position]?.number : undefined
    return t(`kept.kinds.${kind === 'undo' && number ? 'phase' : kind}`, { number, time, path })
  }

  return (
    <details className={css.folded}>
      <summary className={shared.caption}>{t('kept.title')}</summary>
      <ul className={shared.list}>
        {kept.toReversed().map(undo => (
          <li key={undo.at} className={shared.row}>
            <span className={shared.caption}>{nameOf(undo)}</span>
            <Button
              size="sm"
              aria-haspopup="dialog"
              aria-label={`${t('kept.open')} ${nameOf(undo)}`}
              onClick={() => onOpen(undo.at)}
            >
              {t('kept.open')}
            </Button>
          </li>
        ))}
      </ul>
    </details>
  )
}
