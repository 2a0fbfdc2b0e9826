import { Fragment } from 'react'
import { useTranslation } from 'react-i18next'
import { type ModelTokens, type Run, sumUsage, totalTokens, type Usage } from '../../../host/contract.ts'
import { placedTitle } from '../../plan/runs.ts'
import css from './tokens.module.css'

const KINDS = ['input', 'cached', 'output'] as const

const nameOf = ({ name, model }: ModelTokens) => name ?? model

interface RowProps {
  label: string
  depth: number
  models: ModelTokens[]
  /** Goes below the label. */
  detail?: string
}

function Row({ label, depth, models, detail }: RowProps) {
  const { i18n } = useTranslation()
  const sums = KINDS.map(kind => models.reduce((sum, tokens) => sum + tokens[kind], 0))
  return (
    <tr data-depth={depth}>
      <th scope="row">
        {label} {detail && <small>{detail}</small>}
      </th>
      {[...sums, totalTokens([{ models, unreported: 0 }])].map((sum, column) => (
        <td key={column}>{sum.toLocaleString(i18n.resolvedLanguage)}</td>
      ))}
    </tr>
  )
}

/** One model is named in the row. Several get a row each, below it. */
function ByModel({ label, depth, usage: { models } }: { label: string; depth: number; usage: Usage }) {
  if (models.length <= 1) return <Row label={label} depth={depth} models={models} detail={models.map(nameOf)[0]} />
  return (
    <>
      <Row label={label} depth={depth} models={models} />
      {models.map(tokens => (
        <Row key={`${tokens.provider}/${tokens.model}`} label={nameOf(tokens)} depth={depth + 1} models={[tokens]} />
      ))}
    </>
  )
}

/** The tokens of each phase that has started, of each attempt where there were several, and of the run. */
export function TokenTable({ run }: { run: Run }) {
  const { t } = useTranslation()
  const { attempts } = run.usage
  const phases = run.phased || attempts.length > 1 ? run.phases : []
  return (
    <div className={css.scroller} role="group" aria-label={t('tokens.title')} tabIndex={0}>
      <table className={css.table}>
        <thead>
          <tr>
            {(['part', ...KINDS, 'total'] as const).map(column => (
              <th key={column} scope="col">
                {t(`tokens.columns.${column}`)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {phases.map((phase, position) => {
            const own = attempts.filter(attempt => attempt.position === position)
            const label = run.phased ? placedTitle(run, phase) : phase.title
            if (own.length <= 1) return own[0] && <ByModel key={position} label={label} depth={0} usage={own[0]} />
            return (
              <Fragment key={position}>
                <Row label={label} depth={0} models={sumUsage(own).models} />
                {own.map((usage, index) => (
                  <ByModel key={index} label={t('runs.attempt', { number: index + 1 })} depth={1} usage={usage} />
                ))}
              </Fragment>
            )
          })}
          <ByModel label={t('tokens.run')} depth={0} usage={sumUsage(attempts)} />
        </tbody>
      </table>
    </div>
  )
}
