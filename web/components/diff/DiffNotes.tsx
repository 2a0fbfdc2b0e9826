import { useTranslation } from 'react-i18next'
import { type FileDiff, LIMITS } from '../../../host/contract.ts'
import { Button } from '../../dsh/primitives.tsx'
import { joinSentences } from '../../plan/sentences.ts'
import css from './diff.module.css'

const permissions = (mode: number) => (mode & 0o7777).toString(8)

/** Whatever a file's changed lines do not show, and why there are none. */
export function DiffNotes({ diff, onLoadWhole }: { diff: FileDiff; onLoadWhole(): void }) {
  const { t } = useTranslation()
  const { file, hunks, withheld, modes, notes } = diff
  const said = joinSentences([
    modes !== null &&
      !notes.includes('link') &&
      t('diff.modes', { before: permissions(modes.before), after: permissions(modes.after) }),
    ...notes.map(note => t(`diff.${note}`)),
    withheld !== null && t(`diff.${withheld}`, { lines: LIMITS.diffLines, megabytes: LIMITS.diffBytes / 2 ** 20 }),
    !withheld &&
      hunks.length === 0 &&
      t(file.status === 'added' || file.status === 'deleted' ? 'diff.empty' : 'diff.same'),
  ])
  if (!said) return null
  return (
    <div className={css.note}>
      <p>{said}</p>
      {withheld === 'large' && (
        <Button size="sm" variant="outline" onClick={onLoadWhole}>
          {t('diff.load')}
        </Button>
      )}
    </div>
  )
}
